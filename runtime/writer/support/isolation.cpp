#include "isolation.h"

#include <gtest/gtest.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>

#include <fcntl.h>
#include <ftw.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Present only in some builds.
extern "C" {
__attribute__((weak)) int __llvm_profile_dump();
__attribute__((weak)) void allele_fail_allocation(unsigned nth);
}

namespace {

constexpr int kMostFailures = 16;
constexpr std::size_t kMostCaptured = 1 << 16;

struct Place {
  const char *file;
  int line;
};

// What the child tells its parent, in shared memory: the subject may close any descriptor.
struct Outcome {
  bool returned;
  bool expects_exit;
  int exit_status;
  Place exit_place;
  int failure_count;
  struct {
    char file[1024];
    int line;
    char message[8192];
  } failures[kMostFailures];
};

struct Child {
  pid_t id;
  Outcome *outcome;
  std::string folder;
  std::string original_folder;
  const char *expected_output;
  Place output_place;
  testing::TestEventListener *silenced[2];
};

Child *child; // never freed, and null in the parent

std::string ReadStart(const std::string &path) {
  std::string text(kMostCaptured, '\0');
  text.resize(std::ifstream(path).read(&text[0], kMostCaptured).gcount());
  return text;
}

void RecordFailure(Place place, const std::string &message) {
  if (child->outcome->failure_count == kMostFailures)
    return;
  auto &failure = child->outcome->failures[child->outcome->failure_count++];
  std::snprintf(failure.file, sizeof failure.file, "%s",
                place.file != nullptr ? place.file : "unknown file");
  std::snprintf(failure.message, sizeof failure.message, "%s", message.c_str());
  failure.line = place.line;
}

void CheckOutput() {
  if (allele_fail_allocation != nullptr)
    allele_fail_allocation(0);
  if (child->expected_output == nullptr)
    return;
  std::cout.flush();
  std::fflush(nullptr);
  const std::string output = ReadStart(child->folder + "/stdout");
  const std::string expected = child->expected_output;
  child->expected_output = nullptr;
  if (output != expected)
    RecordFailure(child->output_place, "Expected output: " + testing::PrintToString(expected) +
                                           "\n  Actual output: " + testing::PrintToString(output));
}

void FinishChild() {
  if (getpid() != child->id) // the subject forked
    return;
  CheckOutput();
  // The name of a coverage profile may be relative. Static destructors must stay in the scratch
  // folder.
  if (__llvm_profile_dump != nullptr && chdir(child->original_folder.c_str()) == 0) {
    __llvm_profile_dump();
    if (chdir(child->folder.c_str()) != 0)
      std::_Exit(EXIT_FAILURE);
  }
}

class ChildListener : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult &result) override {
    if (result.failed())
      RecordFailure({result.file_name(), result.line_number()}, result.message());
  }

  // Leaving by exit() lets coverage be written and leaks be found.
  void OnTestEnd(const testing::TestInfo &) override {
    if (getpid() != child->id)
      std::_Exit(EXIT_SUCCESS);
    CheckOutput();
    child->outcome->returned = true;
    std::exit(EXIT_SUCCESS);
  }
};

bool Redirect(int stream, const std::string &path, int mode) {
  const int file = open(path.c_str(), mode | O_CREAT, 0600);
  return file == stream || (file >= 0 && dup2(file, stream) >= 0 && close(file) == 0);
}

void StartChild(Place place, const std::string &folder, Outcome *outcome) {
  char original[PATH_MAX] = "";
  child = new Child{getpid(), outcome, folder, getcwd(original, sizeof original) ? original : "",
                    nullptr,  place,   {}};
  umask(022);
  const std::string work = folder + "/work";
  if (!Redirect(STDIN_FILENO, folder + "/stdin", O_RDONLY) ||
      !Redirect(STDOUT_FILENO, folder + "/stdout", O_WRONLY) ||
      !Redirect(STDERR_FILENO, folder + "/stderr", O_WRONLY) || mkdir(work.c_str(), 0700) != 0 ||
      chdir(work.c_str()) != 0) {
    RecordFailure(place, "Cannot prepare " + folder + ": " + std::strerror(errno));
    std::_Exit(EXIT_FAILURE);
  }

  testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
  child->silenced[0] = listeners.Release(listeners.default_result_printer());
  child->silenced[1] = listeners.Release(listeners.default_xml_generator());
  listeners.Append(new ChildListener);
  std::atexit(FinishChild);
}

void ReportOutcome(Place place, const Outcome &outcome, int status, const std::string &errors) {
  for (int index = 0; index < outcome.failure_count; ++index)
    ADD_FAILURE_AT(outcome.failures[index].file, outcome.failures[index].line)
        << outcome.failures[index].message;

  // A sanitizer exits with a status that the test may happen to expect.
  const bool has_report = errors.find("Sanitizer:") != std::string::npos;
  const bool ended_as_expected = outcome.returned != outcome.expects_exit && WIFEXITED(status) &&
                                 WEXITSTATUS(status) == outcome.exit_status;
  if (ended_as_expected && !has_report)
    return;
  testing::Message message;
  if (outcome.expects_exit) {
    place = outcome.exit_place;
    message << "Expected an exit with status " << outcome.exit_status << ". ";
  }
  if (WIFSIGNALED(status))
    message << "The test was killed by a signal: " << strsignal(WTERMSIG(status)) << ".";
  else
    message << (outcome.returned ? "The test ran to its end, and its process" : "The test")
            << " exited with status " << WEXITSTATUS(status) << ".";
  ADD_FAILURE_AT(place.file, place.line) << message << "\n" << errors;
}

void RemoveFolder(const std::string &folder) {
  const auto remove_entry = [](const char *path, const struct stat *, int, FTW *) {
    std::remove(path);
    return 0;
  };
  nftw(folder.c_str(), remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

} // namespace

// LeakSanitizer asks. What a process holds when it exits early is not lost.
extern "C" int __lsan_is_turned_off() {
  return child != nullptr && !child->outcome->returned;
}

int allele_fork_test(const char *file, int line) {
  std::string pattern = testing::TempDir() + "isolated-test-XXXXXX";
  char folder[PATH_MAX];
  if (mkdtemp(&pattern[0]) == nullptr || realpath(pattern.c_str(), folder) == nullptr) {
    ADD_FAILURE_AT(file, line) << "Cannot create " << pattern << ": " << std::strerror(errno);
    return 1;
  }

  void *shared =
      mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::cout.flush();
  std::fflush(nullptr);
  const pid_t id = shared == MAP_FAILED ? -1 : fork();
  if (id == 0) {
    StartChild({file, line}, folder, static_cast<Outcome *>(shared));
    return 0;
  }

  int status = 0;
  if (id < 0 || TEMP_FAILURE_RETRY(waitpid(id, &status, 0)) < 0)
    ADD_FAILURE_AT(file, line) << "Cannot run the test in a process of its own: "
                               << std::strerror(errno);
  else
    ReportOutcome({file, line}, *static_cast<Outcome *>(shared), status,
                  ReadStart(std::string(folder) + "/stderr"));
  munmap(shared, sizeof(Outcome));
  RemoveFolder(folder);
  return 1;
}

void allele_expect_output(const char *file, int line, const char *text) {
  child->expected_output = text;
  child->output_place = {file, line};
}

void allele_expect_exit(const char *file, int line, int status) {
  child->outcome->expects_exit = true;
  child->outcome->exit_status = status;
  child->outcome->exit_place = {file, line};
}

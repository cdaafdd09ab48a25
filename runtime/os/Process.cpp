#include "runtime/os/Process.h"

#include "runtime/os/Sandbox.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

namespace allele::os {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Unlike a pipe, it never blocks a child whose parent is busy elsewhere.
Descriptor makeMemoryFile(std::string_view contents = {}) {
  Descriptor file(::memfd_create("allele", MFD_CLOEXEC));
  if (!file.isOpen() || !file.writeAll(contents) || ::lseek(file.number(), 0, SEEK_SET) != 0 ||
      ::fcntl(file.number(), F_SETFL, O_APPEND) != 0)
    throwSystemError("cannot make a file in memory");
  return file;
}

std::string contentsOf(const Descriptor &file) {
  if (!file.isOpen())
    return {};
  ::lseek(file.number(), 0, SEEK_SET);
  return file.readAll().value_or("");
}

void redirect(const Descriptor &file, int standard) {
  if (file.isOpen() && ::dup2(file.number(), standard) < 0)
    throwSystemError("cannot redirect a standard stream");
}

[[noreturn]] void becomeProgram(const Command &command) {
  if (command.timeLimit)
    ::setpgid(0, 0);
  for (const auto &[name, value] : command.environment)
    ::setenv(name.c_str(), value.c_str(), 1);
  if (command.sandbox)
    enterSandbox(SandboxProfile::Program, *command.sandbox);
  if (!command.folder.empty() && ::chdir(command.folder.c_str()) != 0)
    throwSystemError("cannot enter " + command.folder.string());

  std::vector<char *> words;
  words.reserve(command.arguments.size() + 1);
  for (const std::string &argument : command.arguments)
    words.push_back(const_cast<char *>(argument.c_str()));
  words.push_back(nullptr);
  ::execvp(words.front(), words.data());
  throw std::runtime_error(errno == ENOENT ? "it is not installed, or not on the PATH"
                                           : std::strerror(errno));
}

} // namespace

std::string ProcessResult::describe() const {
  if (timedOut)
    return "out of time";
  if (signal != 0)
    return "signal " + std::to_string(signal) + " (" + ::strsignal(signal) + ")";
  return "exit status " + std::to_string(status);
}

Process Process::start(const Command &command) {
  if (command.arguments.empty())
    throw std::runtime_error("cannot run an empty command");
  const Descriptor input = makeMemoryFile(command.input);
  Descriptor output = command.output == Output::Inherit ? Descriptor() : makeMemoryFile();
  Descriptor errors = command.output == Output::Capture ? makeMemoryFile() : Descriptor();

  // A successful exec closes this pipe with nothing written.
  std::array<int, 2> ends = {};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throwSystemError("cannot make a pipe");
  const Descriptor failureReader(ends[0]);
  Descriptor failureWriter(ends[1]);

  Process process = fork([&]() -> int {
    try {
      redirect(command.inputDescriptor ? *command.inputDescriptor : input, STDIN_FILENO);
      redirect(output, STDOUT_FILENO);
      redirect(command.output == Output::Merge ? output : errors, STDERR_FILENO);
      becomeProgram(command);
    } catch (const std::exception &error) {
      failureWriter.writeAll(error.what());
      return EX_OSERR;
    }
  });
  failureWriter = {};
  if (const std::string failure = failureReader.readAll().value_or(""); !failure.empty())
    throw std::runtime_error("cannot run " + command.arguments.front() + ": " + failure);

  process.state_.output = std::move(output);
  process.state_.errors = std::move(errors);
  if (command.timeLimit) {
    process.state_.leadsGroup = true;
    process.state_.deadline = Clock::now() + std::chrono::ceil<Clock::duration>(*command.timeLimit);
  }
  return process;
}

Process Process::fork(const std::function<int()> &body) {
  std::fflush(nullptr); // or the child would print the parent's buffers again
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0)
    throwSystemError("cannot start a process");
  if (child > 0)
    return Process(child);

  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  int status = EX_SOFTWARE;
  try {
    if (::getppid() == parent)
      status = body();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "allele: %s\n", error.what());
  } catch (...) {
    std::fputs("allele: unknown exception\n", stderr);
  }
  std::fflush(nullptr);
  ::_exit(status);
}

Process::Process(int id) {
  state_.id = id;
  state_.handle = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, id, 0)));
  if (!state_.handle.isOpen())
    throwSystemError("cannot watch a process");
}

Process::Process(Process &&other) noexcept : state_(std::exchange(other.state_, {})) {}

Process &Process::operator=(Process &&other) noexcept {
  Process replaced(std::move(other));
  std::swap(state_, replaced.state_);
  return *this;
}

Process::~Process() {
  if (!state_.handle.isOpen())
    return;
  kill();
  TEMP_FAILURE_RETRY(::waitpid(state_.id, nullptr, 0));
}

std::optional<ProcessResult> Process::poll(Seconds patience) {
  const Clock::time_point start = Clock::now();
  while (!state_.result) {
    const Clock::time_point now = Clock::now();
    const Seconds patienceLeft = patience - (now - start);
    const Seconds timeLeft = state_.deadline ? *state_.deadline - now : Seconds::max();
    const double seconds = std::clamp(std::min(patienceLeft, timeLeft).count(), 0.0, 3600.0);
    pollfd request = {state_.handle.number(), POLLIN, 0};
    if (::poll(&request, 1, static_cast<int>(std::ceil(seconds * 1000))) > 0)
      reap(false);
    else if (timeLeft.count() <= 0)
      reap(true);
    else if (patienceLeft.count() <= 0)
      break;
  }
  return state_.result;
}

ProcessResult Process::wait() {
  return *poll(Seconds::max());
}

void Process::kill() const {
  if (state_.handle.isOpen())
    ::kill(state_.leadsGroup ? -state_.id : state_.id, SIGKILL);
}

void Process::reap(bool timedOut) {
  // Until it is waited for, the child's id cannot go to another process. This also ends what it left behind.
  kill();
  int status = 0;
  if (TEMP_FAILURE_RETRY(::waitpid(state_.id, &status, 0)) < 0)
    throwSystemError("cannot wait for a process");
  state_.handle = {};
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  state_.result = {.status = signal != 0 ? 128 + signal : WEXITSTATUS(status),
                   .signal = signal,
                   .timedOut = timedOut,
                   .output = contentsOf(state_.output),
                   .errors = contentsOf(state_.errors)};
}

ProcessResult run(const Command &command) {
  return Process::start(command).wait();
}

unsigned usableCoreCount() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace allele::os

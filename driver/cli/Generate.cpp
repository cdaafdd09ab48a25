#include "driver/cli/Commands.h"
#include "driver/cli/Summary.h"
#include "driver/project/Errors.h"
#include "driver/project/Generator.h"
#include "driver/project/Jobs.h"
#include "driver/verify/Verifier.h"
#include "runtime/os/TemporaryFolder.h"

#include <unistd.h>

#include <iostream>

namespace allele::cli {
namespace {

namespace fs = std::filesystem;

/// Says on a terminal what is going on, for as long as it lives.
class StatusLine {
public:
  explicit StatusLine(std::string_view text) { show(text); }
  ~StatusLine() { show(""); }

private:
  static void show(std::string_view text) {
    if (isatty(STDERR_FILENO) != 0)
      std::cerr << "\r\033[K" << text;
  }
};

void checkOutputFolder(const fs::path &out) try {
  writer::OutputFolder(out).check();
} catch (const std::runtime_error &refusal) {
  throw project::InputError(refusal.what());
}

void addToSuite(const fs::path &out, const writer::Files &files) {
  for (const auto &[path, contents] : files)
    writer::OutputFolder(out).update(path, contents);
}

os::ProcessResult search(const project::Subject &subject, const options::Options &options,
                         const fs::path &work) {
  os::Command command = {.arguments = options::toArguments(options),
                         .environment = {{"TMPDIR", work}},
                         .output = os::Output::Inherit};
  for (const std::string &flag : subject.flags.link)
    command.arguments.push_back("--link-flag=" + flag);
  command.arguments.emplace_back("--quiet");
  {
    const StatusLine status("compiling");
    command.arguments.insert(command.arguments.begin(), project::buildGenerator(subject, work, options.jobs));
  }
  return project::runFinishing(command);
}

/// The suite compiles the sources that stand for headers too, so they are written into it. The search
/// clears them away with the rest of an earlier suite.
os::ProcessResult searchWithHeaders(project::Subject &subject, const options::Options &options,
                                    const fs::path &work) {
  writer::Files units = project::giveHeadersSources(subject, options.out);
  units.merge(project::giveApiASource(subject, options.api, options.out));
  const bool isNew = !fs::exists(options.out);
  try {
    addToSuite(options.out, units);
    os::ProcessResult result = search(subject, options, work);
    addToSuite(options.out, units);
    return result;
  } catch (const project::InputError &) {
    if (isNew && !units.empty())
      fs::remove_all(options.out);
    throw;
  }
}

void verifyOrWarn(const options::Options &options, const fs::path &work) try {
  const StatusLine status("building and running the suite");
  verify::verifySuite({fs::canonical(options.out), work, options.jobs, !options.noSandbox});
} catch (const project::Interrupted &) {
  std::cerr << "allele: interrupted; the suite in " << options.out.string() << " is not verified\n";
  throw;
}

} // namespace

int generate(const SubjectWords &words, options::Options options) {
  const auto start = std::chrono::steady_clock::now();
  if (options.jobs == 0)
    options.jobs = os::usableCoreCount();
  project::Subject subject = project::describeSubject(words.files, words.flags);
  checkOutputFolder(options.out);
  verify::SuiteBuild::checkTools();

  const os::TemporaryFolder work;
  const os::ProcessResult result = searchWithHeaders(subject, options, work.path());
  if (result.signal != 0)
    std::cerr << "allele: error: the search ended with " << result.describe() << '\n';
  if (!result.succeeded())
    return result.status;
  verifyOrWarn(options, work.path());
  std::cout << summarise(options.out,
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return options::Done;
}

} // namespace allele::cli

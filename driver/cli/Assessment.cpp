#include "driver/cli/Assessment.h"

#include "driver/change/Reach.h"
#include "driver/cli/Commands.h"
#include "driver/cli/StatusLine.h"
#include "driver/project/Errors.h"
#include "driver/project/Project.h"
#include "driver/verify/SuiteBuild.h"
#include "runtime/model/Linker.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Details.h"

namespace allele::cli {

namespace fs = std::filesystem;
using project::InputError;

Assessment::Assessment(const Request &request)
    : request_(request),
      folder_(!request.assess.report.empty() ? request.assess.report
              : request.assess.hasOwnTests() ? "allele-report"
                                             : request.options.out / writer::kReportFolder) {
  for (const std::string &file : request.files)
    if (!fs::exists(file))
      throw InputError("cannot read " + file + ": there is no such file or folder");
  if (!request.assess.hasOwnTests())
    underTest_ = change::readReach(request.options.out).underTest;
  writer::OutputFolder(folder_).check();
}

std::vector<fs::path> Assessment::buildSuite(const fs::path &work) const try {
  const StatusLine status("building the suite");
  const verify::SuiteBuild build({.suite = fs::canonical(request_.options.out),
                                  .work = work,
                                  .jobs = jobsOf(request_),
                                  .purpose = verify::Purpose::Trace});
  if (const os::ProcessResult result = build.build({"all"}); !result.succeeded())
    throw InputError("the suite does not build; `allele gen` brings it up to date\n" + result.output);
  std::set<fs::path> programs;
  for (const report::Json report = report::readReport(request_.options.out);
       const report::Json &test : report.at("tests"))
    programs.insert(build.binaries() / test.at("program").get<std::string>());
  if (programs.empty())
    throw InputError(request_.options.out.string() + " has no tests");
  return {programs.begin(), programs.end()};
} catch (const report::Json::exception &error) {
  report::refuseResults(request_.options.out, error);
}

assess::TestBed Assessment::runTests(const fs::path &work) const {
  const AssessOptions &given = request_.assess;
  assess::BedSettings settings{
      .programs = given.hasOwnTests() ? given.programs : buildSuite(work),
      .commands = given.commands,
      .work = work,
      .folder = given.hasOwnTests() ? fs::current_path() : fs::path(),
      .writable = request_.options.noSandbox ? std::nullopt : std::optional(given.writable),
      // Two runs that write to one folder would fail each other.
      .jobs = request_.options.jobs == 0 && (!given.writable.empty() || request_.options.noSandbox) &&
                      given.hasOwnTests()
                  ? 1
                  : jobsOf(request_)};
  const StatusLine status("running each test");
  return assess::TestBed(std::move(settings));
}

bool Assessment::looksAt(const fs::path &file, bool hasTests) const {
  const fs::path path = fs::weakly_canonical(file);
  const auto holds = [&](const fs::path &other) { return model::liesIn(path, fs::weakly_canonical(other)); };
  if (std::ranges::any_of(request_.options.excluded, holds) || !fs::exists(path))
    return false;
  const std::vector<std::string> &named = request_.files;
  if (!request_.assess.hasOwnTests())
    return underTest_.contains(path) && (named.empty() || std::ranges::any_of(named, holds));
  const auto offers = [&](const fs::path &given) {
    const fs::path top = fs::weakly_canonical(given);
    return top == path ||
           (holds(top) && !hasTests && !project::isTest(top, path) && !project::isForeign(top, path));
  };
  return named.empty() ? offers(".") : std::ranges::any_of(named, offers);
}

assess::TracedCode Assessment::codeOf(const assess::TestBed &bed) const {
  assess::TracedCode code(bed.announcements(),
                          [&](const std::string &file, bool hasTests) { return looksAt(file, hasTests); });
  if (code.lines().empty())
    throw InputError("the tests were built with none of the code to look at; name its files or folders");
  return code;
}

fs::path Assessment::write(const writer::Files &files) const {
  writer::OutputFolder folder(folder_);
  for (const auto &[name, contents] : files)
    folder.update(name, contents);
  // The suite's own page links to the others.
  if (const fs::path &suite = request_.options.out;
      folder_ == suite / writer::kReportFolder && fs::exists(folder_ / writer::kDetailsFile))
    writeReports(suite);
  return folder_;
}

bool isCurrent(const report::Json &file) {
  const std::string path = file.at("path");
  return fs::is_regular_file(path) &&
         os::digestOf(os::readText(path)) == file.at("digest").get<std::string>();
}

} // namespace allele::cli

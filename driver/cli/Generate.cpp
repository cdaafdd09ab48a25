#include "driver/cli/Commands.h"
#include "driver/cli/Summary.h"
#include "driver/project/Errors.h"
#include "driver/project/Generator.h"
#include "driver/project/Jobs.h"
#include "driver/project/Project.h"
#include "driver/report/Results.h"
#include "driver/verify/Verifier.h"
#include "driver/verify/WrittenSuite.h"
#include "runtime/corpus/CorpusFile.h"
#include "runtime/os/Cluster.h"
#include "runtime/os/TemporaryFolder.h"
#include "runtime/writer/SuiteWriter.h"

#include <unistd.h>

#include <iostream>

namespace allele::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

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

void addToSuite(const fs::path &out, const writer::Files &files) {
  for (const auto &[path, contents] : files)
    writer::OutputFolder(out).update(path, contents);
}

/// The plugin reads it, and the cache tells objects apart by it.
void requestProbes(options::Criteria criteria) {
  std::string list;
  for (const options::Criterion criterion : options::kProbedCriteria)
    if (criteria.has(criterion))
      list.append(nameOf(criterion)).append(",");
  if (list.empty())
    unsetenv(options::kCriteriaVariable);
  else
    setenv(options::kCriteriaVariable, list.c_str(), 1);
}

class Run {
public:
  explicit Run(const Request &request)
      : request_(request), options_(request.options),
        jobs_(options_.jobs != 0 ? options_.jobs : os::usableCoreCount()), subject_(subjectOf(request)) {}

  int run() {
    // Only the first rank of a cluster touches the suite.
    const bool isFirst = os::ownRank().index == 0;
    if (isFirst) {
      writer::checkOutputFolder(options_.out);
      verify::SuiteBuild::checkTools();
    }
    const os::ProcessResult result = searchWithHeaders(isFirst ? options_.out : work_.path() / "suite");
    if (result.signal != 0)
      std::cerr << "allele: error: the search ended with " << result.describe() << '\n';
    if (!result.succeeded() || !isFirst)
      return result.status;
    recordSubject();
    verifyOrWarn();
    writeReports(options_.out);
    std::cout << summarise(options_.out, std::chrono::duration<double>(Clock::now() - start_).count());
    return statusOfGates(request_);
  }

private:
  /// The suite compiles the sources that stand for headers too, so they are written into it. The search
  /// clears them away with the rest of an earlier suite.
  os::ProcessResult searchWithHeaders(const fs::path &suite) {
    writer::Files units = project::giveHeadersSources(subject_, suite);
    units.merge(project::giveApiASource(subject_, options_.api, suite));
    const bool isNew = !fs::exists(suite);
    try {
      addToSuite(suite, units);
      os::ProcessResult result = project::runFinishing(searchCommand(compile()));
      addToSuite(suite, units);
      return result;
    } catch (const project::InputError &) {
      if (isNew && !units.empty())
        fs::remove_all(suite);
      throw;
    }
  }

  fs::path compile() {
    const project::Generator generator = [&] {
      const StatusLine status("compiling");
      return project::buildGenerator(subject_, work_.path(), jobs_);
    }();
    if (os::ownRank().index == 0) {
      warnOfLeftOut(subject_);
      if (subject_.isProject)
        std::cout << "compiled " << generator.objects - generator.cachedObjects << " of " << generator.objects
                  << " sources" << (generator.cachedObjects != 0 ? "; the rest are unchanged\n" : "\n");
    }
    return generator.program;
  }

  os::Command searchCommand(const fs::path &program) const {
    options::Options options = options_;
    options.excluded.insert(options.excluded.end(), subject_.excluded.begin(), subject_.excluded.end());
    std::vector<std::string> words = options::toArguments(options);
    words.insert(words.begin(), {program, "--quiet"});
    for (const std::string &flag : subject_.link)
      words.push_back("--link-flag=" + flag);
    for (const fs::path &suite : request_.suites)
      words.push_back("--import=" + (suite / corpus::kFileName).string());
    if (!request_.suites.empty())
      words.emplace_back("--no-search");
    return {.arguments = words, .environment = {{"TMPDIR", work_.path()}}, .output = os::Output::Inherit};
  }

  void recordSubject() const {
    verify::WrittenSuite suite(options_.out);
    report::Json leftOut = report::Json::array();
    for (const auto &[path, reason] : subject_.leftOut)
      leftOut.push_back({{"path", path}, {"reason", reason}});
    report::Json fields = {{"subject", describingWords(request_)}, {"left_out", leftOut}};
    // Shards run side by side.
    for (const fs::path &shard : request_.suites)
      if (fs::exists(shard / "report.json")) {
        const report::Json figures = report::readReport(shard);
        fields["executions"] = fields.value("executions", 0UL) + figures.value("executions", 0UL);
        fields["search_seconds"] =
            std::max(fields.value("search_seconds", 0.0), figures.value("search_seconds", 0.0));
      }
    suite.record(fields);
  }

  void verifyOrWarn() const try {
    const StatusLine status("building and running the suite");
    verify::verifySuite({fs::canonical(options_.out), work_.path(), jobs_, !options_.noSandbox});
  } catch (const project::Interrupted &) {
    std::cerr << "allele: interrupted; the suite in " << options_.out.string() << " is not verified\n";
    throw;
  }

  const Clock::time_point start_ = Clock::now();
  const Request &request_;
  const options::Options &options_;
  unsigned jobs_;
  project::Subject subject_;
  os::TemporaryFolder work_;
};

} // namespace

project::Subject subjectOf(const Request &request) {
  if (!request.build.empty())
    return project::describeProject(project::readBuildFolder(request.build), request.files, request.flags,
                                    request.options.excluded);
  if (request.files.empty())
    throw project::InputError("name the files to test, or a project's build folder with -p (see --help)");
  return project::describeSubject(request.files, request.flags);
}

void warnOfLeftOut(const project::Subject &subject) {
  for (const auto &[path, reason] : subject.leftOut)
    std::cerr << "allele: warning: " << project::shownPath(path) << " is left out, since " << reason << '\n';
}

int generate(const Request &request) {
  requestProbes(request.options.criteria);
  return Run(request).run();
}

} // namespace allele::cli

#include "driver/cli/Generation.h"

#include "driver/change/Selection.h"
#include "driver/cli/Commands.h"
#include "driver/cli/StatusLine.h"
#include "driver/project/Generator.h"
#include "driver/project/Jobs.h"
#include "driver/report/Results.h"
#include "driver/verify/Verifier.h"
#include "driver/verify/WrittenSuite.h"
#include "runtime/os/Cluster.h"
#include "runtime/os/Files.h"
#include "runtime/writer/SuiteWriter.h"

#include <iostream>

namespace allele::cli {
namespace {

namespace fs = std::filesystem;

/// The plugin reads it, and the cache tells objects apart by it.
void requestProbes(options::Criteria criteria, bool checksReads) {
  std::string list = checksReads ? std::string(options::kReadChecks) + "," : "";
  for (const options::Criterion criterion : options::kProbedCriteria)
    if (criteria.has(criterion))
      list.append(nameOf(criterion)).append(",");
  if (list.empty())
    unsetenv(options::kCriteriaVariable);
  else
    setenv(options::kCriteriaVariable, list.c_str(), 1);
}

} // namespace

Generation::Generation(const Request &request)
    : request_(request), jobs_(jobsOf(request)), subject_(subjectOf(request)),
      suite_(os::ownRank().index == 0 ? request.options.out : work() / "suite"), isNew_(!fs::exists(suite_)) {
  if (ownsSuite()) {
    writer::checkOutputFolder(suite_);
    verify::SuiteBuild::checkTools();
  }
  if (!request.since.empty())
    codeThen_ = change::History(request.since).codeThen(fs::weakly_canonical(suite_));
  units_ = project::giveHeadersSources(subject_, suite_);
  units_.merge(project::giveApiASource(subject_, request.options.api, suite_));
}

int Generation::run(const Extras &extras) {
  requestProbes(request_.options.criteria,
                extras.suspicions &&
                    std::ranges::count(*extras.suspicions, model::FailureClass::Uninitialised,
                                       &model::Suspicion::group) != 0);
  const os::ProcessResult result =
      withUnits([&] { return project::runFinishing(searchCommand(compile(), extras)); });
  if (result.signal != 0)
    std::cerr << "allele: error: the search ended with " << result.describe() << '\n';
  if (result.succeeded() && ownsSuite()) {
    recordSubject();
    verifyOrWarn();
  }
  return result.status;
}

double Generation::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Generation::writeUnits() const {
  for (const auto &[path, contents] : units_)
    writer::OutputFolder(suite_).update(path, contents);
}

void Generation::removeNewFolder() const {
  if (isNew_ && !units_.empty())
    fs::remove_all(suite_);
}

fs::path Generation::compile() {
  const project::Generator generator = [&] {
    const StatusLine status("compiling");
    return project::buildGenerator(subject_, work_.path(), jobs_);
  }();
  if (ownsSuite()) {
    warnOfLeftOut(subject_);
    if (subject_.isProject)
      std::cout << "compiled " << generator.objects - generator.cachedObjects << " of " << generator.objects
                << " sources" << (generator.cachedObjects != 0 ? "; the rest are unchanged\n" : "\n");
  }
  return generator.program;
}

fs::path Generation::listChangedCode() const {
  const StatusLine status("looking for changes");
  fs::create_directories(work() / "change");
  change::Comparison comparison(subject_.sources, work() / "change", jobs_);
  comparison.addVersion(*codeThen_);
  os::writeFile(work() / "changed.txt", change::describeChangedCode(comparison, *codeThen_));
  return work() / "changed.txt";
}

os::Command Generation::searchCommand(const fs::path &program, const Extras &extras) const {
  options::Options options = request_.options;
  options.excluded.insert(options.excluded.end(), subject_.excluded.begin(), subject_.excluded.end());
  std::vector<std::string> words = options::toArguments(options);
  words.insert(words.begin(), {program, "--quiet"});
  for (const std::string &flag : subject_.link)
    words.push_back("--link-flag=" + flag);
  for (const fs::path &corpus : extras.corpora)
    words.push_back("--import=" + corpus.string());
  if (codeThen_)
    words.push_back("--only=" + listChangedCode().string());
  if (extras.suspicions) {
    os::writeFile(work() / "suspicions.json", toJson(*extras.suspicions));
    words.push_back("--suspicions=" + (work() / "suspicions.json").string());
  }
  if (extras.suspicions && extras.suspicions->empty())
    words.insert(words.end(), {"--no-search", "--no-solver"});
  else if (!extras.searches)
    words.emplace_back("--no-search");
  return {.arguments = words, .environment = {{"TMPDIR", work_.path()}}, .output = os::Output::Inherit};
}

void Generation::recordSubject() const {
  verify::WrittenSuite suite(request_.options.out);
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

void Generation::verifyOrWarn() const try {
  const StatusLine status("building and running the suite");
  verify::verifySuite(
      {fs::canonical(request_.options.out), work_.path(), jobs_, !request_.options.noSandbox});
} catch (const project::Interrupted &) {
  std::cerr << "allele: interrupted; the suite in " << request_.options.out.string() << " is not verified\n";
  throw;
}

} // namespace allele::cli

#include "driver/check/Analysers.h"
#include "driver/check/Sarif.h"
#include "driver/cli/Commands.h"
#include "driver/cli/Generation.h"
#include "driver/cli/Summary.h"
#include "driver/report/Results.h"
#include "driver/verify/WrittenSuite.h"
#include "runtime/corpus/CorpusFile.h"
#include "runtime/model/Linker.h"
#include "runtime/os/Files.h"

#include <iostream>

namespace allele::cli {
namespace {

namespace fs = std::filesystem;
using check::Finding;
using report::Json;

/// A header's findings come once for each source that includes it.
void sortAndThin(std::vector<Finding> &findings, const std::vector<fs::path> &excluded) {
  std::erase_if(findings, [&](const Finding &finding) {
    return std::ranges::any_of(excluded, [&](const fs::path &path) {
      return model::liesIn(fs::weakly_canonical(finding.report.place.file), fs::weakly_canonical(path));
    });
  });
  const auto keyOf = [](const Finding &finding) {
    return std::tie(finding.report.place, finding.rule, finding.report.message);
  };
  std::ranges::sort(findings, {}, [&](const Finding &finding) {
    return std::tuple_cat(keyOf(finding), std::tuple(finding.path.size()));
  });
  findings.erase(std::ranges::unique(findings, {}, keyOf).begin(), findings.end());
}

Json stepJson(const check::Step &step) {
  return {{"file", step.place.file}, {"line", step.place.line}, {"message", step.message}};
}

/// By place among the suspicions.
std::map<std::size_t, Json> verdictsOf(const Json &report) {
  std::map<std::size_t, Json> verdicts;
  for (const Json &proof : report.at("solver").value("refuted", Json::array()))
    verdicts[proof.at("suspicion")] = {{"verdict", "refuted"}, {"proof", proof.at("reason")}};
  for (const Json &fault : report.at("faults"))
    for (const std::size_t suspicion : fault.value("confirms", Json::array()))
      verdicts[suspicion] = {
          {"verdict", "confirmed"}, {"failure", fault.at("kind")}, {"reproducer", fault.at("source")}};
  return verdicts;
}

Json findingsJson(const std::vector<Finding> &findings, const Json &report) {
  const std::map<std::size_t, Json> verdicts = verdictsOf(report);
  Json list = Json::array();
  std::size_t place = 0;
  for (const Finding &finding : findings) {
    Json &json = list.emplace_back(stepJson(finding.report));
    json.update({{"tool", finding.tool},
                 {"rule", finding.rule},
                 {"class", check::kCategoryNames[model::indexOf(categoryOf(finding))]}});
    const std::optional<model::Suspicion> suspicion = suspicionOf(finding);
    if (!suspicion)
      continue;
    json["kind"] = model::kFailureClassNames[model::indexOf(suspicion->group)];
    json.update(verdicts.contains(place) ? verdicts.at(place) : Json{{"verdict", "open"}});
    ++place;
    json["path"] = Json::array();
    for (const check::Step &step : finding.path)
      json["path"].push_back(stepJson(step));
  }
  return list;
}

std::size_t countLines(const Json &report) {
  std::size_t lines = 0;
  for (const Json &file : report.at("files"))
    if (const std::string path = file.at("path"); fs::exists(path))
      lines += std::ranges::count(os::readText(path), '\n');
  return lines;
}

/// The suite's tests and rules, if there is one, give the search a start.
void learnFromSuite(const fs::path &suite, Request &request, Generation::Extras &extras) {
  if (fs::weakly_canonical(suite) == fs::weakly_canonical(request.options.out))
    return;
  if (fs::exists(suite / corpus::kFileName))
    extras.corpora.push_back(suite / corpus::kFileName);
  if (!request.options.rules && fs::exists(suite / "rules.txt"))
    request.options.rules = suite / "rules.txt";
}

} // namespace

int check(Request request) {
  const fs::path suite = std::exchange(request.options.out, request.check.out);
  if (fs::exists(request.options.out / "report.json") &&
      !report::readReport(request.options.out).at("tests").empty())
    throw project::InputError(request.options.out.string() +
                              " holds a suite; give `allele check` a folder of its own");
  request.options.criteria = {options::Criterion::Branch, options::Criterion::Fault};
  request.options.machines.clear();
  request.gates.leastPercent.clear();
  // A failure that only a direct call of an internal function shows confirms nothing.
  request.options.apiOnly = true;
  std::vector<Finding> findings;
  for (const fs::path &log : request.check.logs)
    std::ranges::move(check::readSarif(log), std::back_inserter(findings));

  Generation generation(request);
  if (request.check.logs.empty())
    findings = generation.withUnits(
        [&] { return check::analyse(generation.subject(), generation.work(), generation.jobs()); });
  sortAndThin(findings, request.options.excluded);
  Generation::Extras extras{.suspicions = std::vector<model::Suspicion>()};
  for (const Finding &finding : findings)
    if (const std::optional<model::Suspicion> suspicion = suspicionOf(finding))
      extras.suspicions->push_back(*suspicion);
  learnFromSuite(suite, request, extras);
  if (const int status = generation.run(extras); status != options::Done || !generation.ownsSuite())
    return status;

  verify::WrittenSuite written(request.options.out);
  written.record({{"findings", findingsJson(findings, written.report())},
                  {"lines_checked", countLines(written.report())}});
  writeReports(request.options.out);
  std::cout << summariseFindings(request.options.out, generation.seconds());
  return statusOfGates(request);
}

} // namespace allele::cli

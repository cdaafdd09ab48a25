#include "driver/cli/Assessment.h"
#include "driver/cli/Commands.h"
#include "driver/cli/StatusLine.h"
#include "driver/cli/Summary.h"
#include "driver/project/Errors.h"
#include "driver/report/Assessments.h"
#include "driver/report/Page.h"
#include "runtime/os/TemporaryFolder.h"
#include "runtime/writer/SourceText.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace allele::cli {
namespace {

using assess::Spectrum;
using project::InputError;
using report::Json;

struct Ranking {
  std::vector<assess::Suspect> suspects;
  std::string about;
  std::vector<std::string> failing = {}; // the names of tests
};

Ranking rankBy(const assess::Lines &lines, const std::vector<Spectrum> &all, const std::string &occasion) {
  const std::vector<Spectrum> spectra = assess::telling(all);
  const std::size_t failing = std::ranges::count(spectra, true, &Spectrum::fails);
  std::vector<assess::Suspect> suspects = assess::rankLines(lines, spectra);
  report::Listings listings;
  std::erase_if(suspects, [&](const assess::Suspect &suspect) {
    return listings.line(suspect.place.first, suspect.place.second).find_first_not_of(" \t{};") ==
           std::string::npos;
  });
  return {std::move(suspects),
          fmt::format("{}; ranked by {} and {}", occasion, counted(failing, "failing path"),
                      counted(spectra.size() - failing, "passing one"))};
}

/// Nothing if all pass.
std::optional<Ranking> blameTests(const Assessment &assessment) {
  const os::TemporaryFolder work;
  const assess::TestBed bed = assessment.runTests(work.path());
  const assess::TracedCode code = assessment.codeOf(bed);
  std::vector<Spectrum> spectra;
  std::vector<std::string> failing;
  for (const assess::Test &test : bed.tests())
    if (spectra.emplace_back(Spectrum{test.ending != assess::Ending::Passed, code.edgesOf(test.outcomes)})
            .fails)
      failing.push_back(test.name);
  if (failing.empty())
    return std::nullopt;
  Ranking ranking = rankBy(
      code.lines(), spectra,
      fmt::format("{} of {} failed, first {}", failing.size(), counted(spectra.size(), "test"), failing[0]));
  ranking.failing = std::move(failing);
  const StatusLine status("trying mutants on the failing tests");
  assess::seekRemedies(ranking.suspects, bed, code.mutants());
  return ranking;
}

assess::Lines linesOf(const report::Results &results, const Assessment &assessment) {
  assess::Lines lines;
  for (std::size_t place = 0; const Json &file : results.details().at("files")) {
    const std::string path = file.at("path");
    const std::span<const std::size_t> goals = results.goalsOfFile(place++);
    if (!assessment.looksAt(path))
      continue;
    if (!isCurrent(file))
      throw InputError(project::shownPath(path) +
                       " has changed since the fault was found; run `allele gen` again");
    for (const Json &line : file.at("lines"))
      lines[{path, line.at("line")}].leading = line.at("goals").get<std::set<assess::Edge>>();
    for (const std::size_t goal : goals)
      if (results.goal(goal).at("kind") == "branch")
        lines[{path, results.goal(goal).at("line")}].leaving.insert(goal);
  }
  return lines;
}

Ranking blameFault(const Request &request, const Assessment &assessment) try {
  const report::Results results(request.options.out);
  const std::string stem = std::filesystem::path(request.assess.fault).stem();
  std::string known;
  for (const Json &fault : results.report().at("faults")) {
    const std::string name = std::filesystem::path(fault.at("source").get<std::string>()).stem();
    known += "\n  " + name;
    if (name != stem && fault.at("reproducer") != stem)
      continue;
    std::vector<Spectrum> spectra;
    for (const Json &run : results.details().at("spectra"))
      if (run.at("fault") == fault.at("reproducer"))
        spectra.push_back({run.at("fails"), run.at("goals")});
    const std::size_t nearMisses = std::ranges::count(spectra, false, &Spectrum::fails);
    const std::size_t first = spectra.size();
    spectra.resize(first + results.report().at("tests").size());
    for (std::size_t goal = 0; goal < results.details().at("goals").size(); ++goal)
      for (const std::size_t test : results.goal(goal).at("tests"))
        spectra.at(first + test).edges.push_back(goal);
    return rankBy(linesOf(results, assessment), spectra,
                  fmt::format("{} at {}:{}, which {} just miss", fault.value("kind", ""),
                              project::shownPath(fault.value("file", "")), fault.at("line").dump(),
                              counted(nearMisses, "variant")));
  }
  throw InputError("the suite has no fault named " + stem + (known.empty() ? "" : "; it has these:" + known));
} catch (const Json::exception &error) {
  report::refuseResults(request.options.out, error);
} catch (const std::out_of_range &error) {
  report::refuseResults(request.options.out, error);
}

} // namespace

int locate(const Request &request) {
  const Assessment assessment(request);
  const std::optional<Ranking> ranking =
      request.assess.fault.empty() ? blameTests(assessment) : blameFault(request, assessment);
  if (!ranking) {
    std::cout << "every test passes, so there is nothing to locate; for a fault, give --fault\n";
    return options::Done;
  }
  const Json json = report::suspectsJson(ranking->suspects, ranking->about, ranking->failing);
  const std::filesystem::path folder =
      assessment.write({{"suspects.json", json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"},
                        {report::kSuspectsPage, report::writeSuspectsPage(json)}});
  std::cout << writer::asDisplayText(ranking->about) << '\n';
  report::Listings listings;
  for (std::size_t index = 0; index < std::min<std::size_t>(ranking->suspects.size(), request.assess.top);
       ++index) {
    const Json &suspect = json["suspects"][index];
    const auto &[file, line] = ranking->suspects[index].place;
    std::cout << fmt::format("{:>4}  {:.2f}  {}:{}: {}\n", suspect["rank"].dump(),
                             ranking->suspects[index].ochiai, suspect.value("file", ""), line,
                             writer::asDisplayText(llvm::StringRef(listings.line(file, line)).trim().str()));
    if (suspect.contains("remedy"))
      std::cout << "            " << writer::asDisplayText(suspect.value("remedy", "")) << '\n';
  }
  std::cout << fmt::format("wrote {}: suspects.json and {}\n", (folder / "").string(), report::kSuspectsPage);
  return options::Done;
}

} // namespace allele::cli

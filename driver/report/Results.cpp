#include "driver/report/Results.h"

#include "driver/project/Errors.h"
#include "runtime/writer/Details.h"

#include <map>

namespace allele::report {
namespace {

namespace fs = std::filesystem;
using project::InputError;

constexpr int kReportVersion = 1;

Json readJson(const fs::path &path, int version) {
  if (!fs::exists(path))
    throw InputError(path.string() + " is missing; run `allele gen`, or name the suite with --out");
  std::optional<Json> json = project::readJsonObject(path);
  if (!json)
    throw InputError(path.string() + " is damaged or cut short; run `allele gen` again");
  if ((*json)["version"] != version)
    throw InputError(path.string() + " is from another version of Allele; run `allele gen` again");
  return std::move(*json);
}

} // namespace

Json readReport(const fs::path &suite) {
  return readJson(suite / "report.json", kReportVersion);
}

void refuseResults(const fs::path &suite, const std::exception &error) {
  throw InputError((suite / "report.json").string() + " or its details are damaged (" + error.what() +
                   "); run `allele gen` again");
}

Results::Results(const fs::path &suite)
    : folder_(suite), report_(readReport(suite)),
      details_(readJson(suite / writer::kReportFolder / writer::kDetailsFile, writer::kDetailsVersion)) {
  countHits();
  goalsOfFile_.resize(details_.at("files").size());
  std::map<std::pair<std::size_t, std::string>, std::size_t> firstSides;
  for (const Json &goal : details_.at("goals")) {
    const std::size_t place = opposites_.emplace_back(opposites_.size());
    goalsOfFile_.at(function(goal.at("function")).at("file")).push_back(place);
    if (goal.at("kind") != "branch")
      continue;
    const std::size_t first =
        firstSides.try_emplace({goal.at("function"), goal.at("region")}, place).first->second;
    opposites_[place] = first;
    opposites_[first] = place;
  }
}

void Results::countHits() {
  // Verification may have dropped some tests.
  std::map<std::string, std::size_t> places;
  for (const Json &test : report_.at("tests"))
    places.emplace(test.at("name"), places.size());
  std::vector<std::optional<std::size_t>> kept;
  for (const Json &name : details_.at("tests"))
    kept.push_back(places.contains(name) ? std::optional(places[name]) : std::nullopt);

  for (Json &goal : details_.at("goals")) {
    Json tests = Json::array();
    for (const std::size_t test : goal.at("tests"))
      if (kept.at(test))
        tests.push_back(*kept[test]);
    goal.emplace("hits", tests.size());
    goal["tests"] = std::move(tests);
  }
  for (Json &file : details_.at("files"))
    for (Json &line : file.at("lines")) {
      std::uint64_t hits = 0;
      for (const Json &place : line.at("goals"))
        hits = std::max<std::uint64_t>(hits, goal(place).at("hits"));
      line.emplace("hits", hits);
    }
}

} // namespace allele::report

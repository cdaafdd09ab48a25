#include "driver/verify/WrittenSuite.h"

#include "runtime/corpus/CorpusFile.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Details.h"
#include "runtime/writer/Problems.h"

#include <algorithm>

namespace allele::verify {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::size_t kNowhere = std::string::npos;

/// Lines count from 1.
std::size_t startOfLine(const std::string &text, unsigned line) {
  std::size_t place = 0;
  for (; line > 1 && place < text.size(); --line)
    place = std::min(text.find('\n', place), text.size() - 1) + 1;
  return place;
}

/// From the first `start` up to and including the next `end`.
void erasePassage(std::string &text, const std::string &start, const std::string &end = "") {
  if (const std::size_t first = text.find(start); first != kNowhere)
    text.erase(first, std::min(text.find(end, first + start.size()), text.size()) + end.size() - first);
}

void eraseLineWith(std::string &text, const std::string &part) {
  if (const std::size_t place = text.find(part); place != kNowhere) {
    const std::size_t first = text.rfind('\n', place) + 1;
    text.erase(first, text.find('\n', place) + 1 - first);
  }
}

/// Takes the first entry whose `field` is `name` out of the list.
Json takeEntry(Json &list, const std::string &field, const std::string &name) {
  const auto found = std::ranges::find_if(list, [&](const Json &entry) { return entry.at(field) == name; });
  Json entry = *found;
  list.erase(found);
  return entry;
}

void setCovered(Json &count, std::uint64_t measured) {
  count["predicted"] = std::exchange(count.at("covered"), measured);
}

/// How many of each are covered in a file.
struct Tally {
  std::uint64_t branches = 0;
  std::uint64_t conditions = 0;
  std::uint64_t lines = 0;
  std::uint64_t infeasible = 0;
  Json open = Json::array();

  void addBranch(const Json &goal) {
    if (goal.at("hits") != 0) {
      ++branches;
      return;
    }
    open.push_back({{"line", goal.at("line")}, {"condition", goal.at("text")}, {"outcome", goal.at("side")}});
    if (goal.contains("infeasible")) {
      open.back()["infeasible"] = goal["infeasible"];
      ++infeasible;
    }
  }
};

template <class Key>
std::uint64_t countAt(const std::map<Key, std::uint64_t> &counts, const Key &key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

/// Gives each line, entry and branch outcome its "hits".
std::map<std::string, Tally> addCounts(Json &details, const std::map<fs::path, Coverage> &measured) {
  const Coverage none;
  std::map<std::string, Tally> tallies;
  std::vector<std::pair<const Coverage *, Tally *>> files;
  for (Json &file : details.at("files")) {
    const auto found = measured.find(fs::weakly_canonical(file.at("path").get<std::string>()));
    const auto [coverage, tally] =
        files.emplace_back(found == measured.end() ? &none : &found->second, &tallies[file.at("path")]);
    tally->conditions = coverage->conditions.size();
    for (Json &line : file.at("lines")) {
      line["hits"] = countAt<std::uint32_t>(coverage->lines, line.at("line"));
      tally->lines += line["hits"] != 0;
    }
  }
  for (Json &goal : details.at("goals")) {
    if (goal.at("kind") != "branch" && goal.at("kind") != "entry")
      continue;
    const Json &function = details.at("functions").at(goal.at("function").get<std::size_t>());
    const auto [coverage, tally] = files.at(function.at("file"));
    goal["hits"] = countAt(coverage->counts, keyOf(function.at("line"), function.at("column"),
                                                   goal.at("region"), goal.at("side")));
    // llvm-cov derives some counts by subtraction, which an exception or an exit can upset.
    if (goal["hits"] != 0)
      goal.erase("infeasible");
    if (goal.at("kind") == "branch")
      tally->addBranch(goal);
  }
  return tallies;
}

} // namespace

WrittenSuite::WrittenSuite(const fs::path &root)
    : root_(root), folder_(root), report_(Json::parse(os::readFile(root / "report.json"))) {
  report_.emplace("dropped", Json::array());
}

std::vector<TestPlace> WrittenSuite::tests() const {
  std::vector<TestPlace> tests;
  for (const Json &test : report_.at("tests"))
    tests.push_back({test.at("name"), root_ / test.at("file").get<std::string>(), test.at("first_line"),
                     test.at("last_line")});
  return tests;
}

std::map<std::string, Names> WrittenSuite::programs() const {
  std::map<std::string, Names> programs;
  for (const Json &test : report_.at("tests"))
    programs[test.at("program")].push_back(test.at("name"));
  return programs;
}

Names WrittenSuite::reproducers(bool areOfReads) const {
  Names names;
  for (const Json &fault : report_.at("faults"))
    if ((fault.at("kind").get<std::string>() == writer::kUninitialisedRead) == areOfReads)
      names.push_back(fault.at("reproducer"));
  return names;
}

void WrittenSuite::record(const Json &fields) {
  report_.update(fields);
  save();
}

void WrittenSuite::dropTests(const Blame &blame) {
  // Kept there, they would be written and dropped by every run, and no other test would take their place.
  std::vector<corpus::Entry> entries = corpus::readCorpus(root_ / corpus::kFileName);
  std::erase_if(entries, [&](const corpus::Entry &entry) { return blame.contains(entry.name); });
  folder_.update(corpus::kFileName, corpus::printCorpus(entries));
  for (const auto &[name, reason] : blame) {
    const Json test = takeEntry(report_.at("tests"), "name", name);
    cutTest(test);
    report_["dropped"].push_back({{"test", name}, {"reason", reason}});
  }
  save();
}

void WrittenSuite::cutTest(const Json &test) {
  const std::string file = test.at("file");
  const unsigned firstLine = test.at("first_line");
  const unsigned lineCount =
      test.at("last_line").get<unsigned>() - firstLine + 2; // with the blank line after it
  std::string text = os::readFile(root_ / file);
  const std::size_t start = startOfLine(text, firstLine);
  text.erase(start, startOfLine(text, firstLine + lineCount) - start);
  if (text.ends_with("\n\n"))
    text.pop_back();

  bool hasTests = false;
  for (Json &other : report_.at("tests")) {
    if (other.at("file") != file)
      continue;
    hasTests = true;
    if (other.at("first_line") > firstLine)
      for (const char *line : {"first_line", "last_line"})
        other[line] = other[line].get<unsigned>() - lineCount;
  }
  // The lines before the tests may be what did not compile.
  folder_.update(file,
                 hasTests ? text : "/* No test of this file was kept: see \"dropped\" in report.json. */\n");
}

void WrittenSuite::dropFaults(const Blame &blame) {
  for (const auto &[name, reason] : blame) {
    const Json fault = takeEntry(report_.at("faults"), "reproducer", name);
    cutFault(fault);
    report_["dropped"].push_back({{"fault", fault.at("kind")},
                                  {"file", fault.at("file")},
                                  {"line", fault.at("line")},
                                  {"reason", reason}});
  }
  save();
}

void WrittenSuite::cutFault(const Json &fault) {
  const std::string source = fault.at("source");
  std::string script = os::readFile(root_ / "CMakeLists.txt");
  erasePassage(script, "add_executable(" + fault.at("reproducer").get<std::string>() + " ", "\n\n");
  erasePassage(script, "\n  " + source);
  erasePassage(script, " " + source);
  std::string readme = os::readFile(root_ / "README.md");
  eraseLineWith(readme, "`" + source + "`");
  if (report_.at("faults").empty()) {
    eraseLineWith(script, "shows one fault");
    eraseLineWith(readme, "| `faults/` |");
    erasePassage(readme, "\n## Faults\n\n");
  }
  folder_.update("CMakeLists.txt", script);
  folder_.update("README.md", readme);
  folder_.remove(source);
}

void WrittenSuite::setCoverage(const std::map<fs::path, Coverage> &measured) {
  writer::OutputFolder reportFolder(root_ / writer::kReportFolder);
  Json details = Json::parse(os::readFile(root_ / writer::kReportFolder / writer::kDetailsFile));
  std::map<std::string, Tally> tallies = addCounts(details, measured);
  reportFolder.update(writer::kDetailsFile, details.dump() + "\n");

  Tally total;
  for (Json &file : report_.at("files")) {
    const Tally &tally = tallies[file.at("path")];
    setCovered(file.at("branches"), tally.branches);
    file.at("branches").update({{"infeasible", tally.infeasible}, {"open", tally.open}});
    total.infeasible += tally.infeasible;
    setCovered(file.at("mcdc"), tally.conditions);
    setCovered(file.at("lines"), tally.lines);
    total.branches += tally.branches;
    total.conditions += tally.conditions;
    total.lines += tally.lines;
  }
  setCovered(report_.at("criteria").at("branch"), total.branches);
  report_["criteria"]["branch"]["infeasible"] = total.infeasible;
  setCovered(report_.at("criteria").at("mcdc"), total.conditions);
  setCovered(report_.at("criteria").at("line"), total.lines);
  recountFurtherCriteria(details);
  save();
}

/// llvm-cov knows nothing of these, so a goal stays covered as long as one of its tests is left.
void WrittenSuite::recountFurtherCriteria(const Json &details) {
  std::set<std::string> left;
  for (const Json &test : report_.at("tests"))
    left.insert(test.at("name").get<std::string>());
  const auto isLeft = [&](const Json &place) {
    return left.contains(details.at("tests").at(place.get<std::size_t>()).get<std::string>());
  };
  std::map<std::string, std::size_t> covered;
  std::set<std::string> definitions;
  for (const Json &goal : details.at("goals")) {
    if (!goal.contains("criterion"))
      continue;
    const bool isCovered = std::any_of(goal.at("tests").begin(), goal.at("tests").end(), isLeft);
    covered[goal.at("criterion")] += isCovered ? 1 : 0;
    if (isCovered && goal.contains("definition"))
      definitions.insert(goal.at("definition").get<std::string>());
  }
  Json &criteria = report_.at("criteria");
  report_.at("mutants")["covered"] = std::ranges::count_if(details.at("mutants"), [&](const Json &mutant) {
    return mutant.contains("killed_by") && isLeft(mutant["killed_by"]);
  });
  if (criteria.contains("mutation"))
    criteria["mutation"] = report_["mutants"];
  for (const auto &[criterion, count] : covered)
    criteria.at(criterion)["covered"] = count;
  if (covered.contains("defuse")) {
    criteria["defuse"]["all_defs"]["covered"] = definitions.size();
    criteria["defuse"]["all_uses"]["covered"] = covered["defuse"];
  }
}

void WrittenSuite::save() {
  folder_.update("report.json", report_.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

} // namespace allele::verify

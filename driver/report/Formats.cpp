#include "driver/report/Formats.h"

#include "driver/project/Subject.h"
#include "runtime/writer/SourceText.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <map>
#include <set>

namespace allele::report {
namespace {

namespace fs = std::filesystem;

struct Count {
  std::size_t total = 0;
  std::size_t covered = 0;

  void add(const Json &counted) { *this += {1, counted.at("hits") != 0}; }
  void operator+=(const Count &other) {
    total += other.total;
    covered += other.covered;
  }
  double rate() const { return total == 0 ? 1 : static_cast<double>(covered) / static_cast<double>(total); }
};

/// Places of goals, by line.
std::map<std::uint32_t, std::vector<std::size_t>> branchesOf(const Results &results, std::size_t file) {
  std::map<std::uint32_t, std::vector<std::size_t>> branches;
  for (const std::size_t place : results.goalsOfFile(file))
    if (const Json &goal = results.goal(place); goal.at("kind") == "branch")
      branches[goal.at("line")].push_back(place);
  return branches;
}

std::vector<const Json *> functionsOf(const Results &results, std::size_t file) {
  std::vector<const Json *> functions;
  for (const std::size_t place : results.goalsOfFile(file))
    if (const Json &goal = results.goal(place); goal.at("kind") == "entry")
      functions.push_back(&results.function(goal.at("function")));
  return functions;
}

std::string lcovFunctions(const Results &results, std::size_t file) {
  std::string places;
  std::string hits;
  std::set<std::string> names;
  Count count;
  for (const Json *function : functionsOf(results, file)) {
    // The name is a key, and a comma would end it.
    std::string name = function->at("name");
    std::ranges::replace(name, ',', ';');
    if (!names.insert(name).second)
      name += fmt::format("@{}:{}", function->at("line").dump(), function->at("column").dump());
    const Json &entry = results.goal(function->at("entry"));
    places += fmt::format("FN:{},{}\n", function->at("line").dump(), name);
    hits += fmt::format("FNDA:{},{}\n", entry.at("hits").dump(), name);
    count.add(entry);
  }
  return fmt::format("{}{}FNF:{}\nFNH:{}\n", places, hits, count.total, count.covered);
}

std::string xml(const std::string &text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(writer::asDisplayText(text), stream);
  return escaped;
}

struct Rates {
  Count lines;
  Count branches;
  std::size_t complexity = 0;

  std::string attributes() const {
    return fmt::format(R"(line-rate="{:.4f}" branch-rate="{:.4f}" complexity="{}")", lines.rate(),
                       branches.rate(), complexity);
  }
  void operator+=(const Rates &other) {
    lines += other.lines;
    branches += other.branches;
    complexity += other.complexity;
  }
};

std::string coberturaLines(const Results &results, std::size_t file, Rates &rates) {
  auto branches = branchesOf(results, file);
  std::string text;
  for (const Json &line : results.file(file).at("lines")) {
    Count sides;
    for (const std::size_t place : branches[line.at("line")])
      sides.add(results.goal(place));
    rates.lines.add(line);
    rates.branches += sides;
    text += fmt::format(R"(<line number="{}" hits="{}" branch="{}")", line.at("line").dump(),
                        line.at("hits").dump(), sides.total != 0);
    if (sides.total != 0)
      text += fmt::format(R"x( condition-coverage="{}% ({}/{})")x", 100 * sides.covered / sides.total,
                          sides.covered, sides.total);
    text += "/>\n";
  }
  for (const Json *function : functionsOf(results, file))
    rates.complexity += function->at("complexity").get<std::size_t>();
  return text;
}

} // namespace

std::string writeLcov(const Results &results) {
  std::string text;
  for (std::size_t file = 0; file < results.details().at("files").size(); ++file) {
    text += "SF:" + results.file(file).at("path").get<std::string>() + "\n" + lcovFunctions(results, file);
    Count branches;
    for (const auto &[line, places] : branchesOf(results, file))
      for (std::size_t index = 0; index < places.size(); ++index) {
        const Json &goal = results.goal(places[index]);
        const bool isEvaluated = goal.at("hits") != 0 || results.oppositeOf(places[index]).at("hits") != 0;
        text += fmt::format("BRDA:{},0,{},{}\n", line, index, isEvaluated ? goal.at("hits").dump() : "-");
        branches.add(goal);
      }
    text += fmt::format("BRF:{}\nBRH:{}\n", branches.total, branches.covered);
    Count lines;
    for (const Json &line : results.file(file).at("lines")) {
      text += fmt::format("DA:{},{}\n", line.at("line").dump(), line.at("hits").dump());
      lines.add(line);
    }
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.total, lines.covered);
  }
  return text;
}

std::string writeCobertura(const Results &results) {
  std::map<std::string, std::pair<Rates, std::string>> packages;
  for (std::size_t file = 0; file < results.details().at("files").size(); ++file) {
    const fs::path path = project::shownPath(results.file(file).at("path").get<std::string>());
    Rates rates;
    const std::string lines = coberturaLines(results, file, rates);
    auto &[packageRates, classes] = packages[path.has_parent_path() ? path.parent_path() : "."];
    packageRates += rates;
    classes +=
        fmt::format("<class name=\"{}\" filename=\"{}\" {}>\n<methods/>\n<lines>\n{}</lines>\n</class>\n",
                    xml(path.filename()), xml(path), rates.attributes(), lines);
  }
  Rates all;
  std::string body;
  for (const auto &[name, package] : packages) {
    all += package.first;
    body += fmt::format("<package name=\"{}\" {}>\n<classes>\n{}</classes>\n</package>\n", xml(name),
                        package.first.attributes(), package.second);
  }
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<coverage {} lines-covered=\"{}\" lines-valid=\"{}\" branches-covered=\"{}\" "
                     "branches-valid=\"{}\" version=\"allele " ALLELE_VERSION "\" timestamp=\"{}\">\n"
                     "<sources><source>{}</source></sources>\n<packages>\n{}</packages>\n</coverage>\n",
                     all.attributes(), all.lines.covered, all.lines.total, all.branches.covered,
                     all.branches.total, std::time(nullptr), xml(fs::current_path()), body);
}

} // namespace allele::report

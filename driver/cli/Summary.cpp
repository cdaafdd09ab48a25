#include "driver/cli/Summary.h"

#include "driver/check/Finding.h"
#include "driver/project/Subject.h"
#include "runtime/os/Files.h"
#include "runtime/writer/SourceText.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace allele::cli {
namespace {

using Json = nlohmann::json;
using Row = std::array<std::string, 4>;

constexpr std::size_t kMostListed = 8;

/// Rounded down, so that 100% means all.
std::string shareOf(const Json &count) {
  const std::uint64_t total = count.at("total");
  const std::uint64_t covered = count.at("covered");
  return total == 0 ? "-" : fmt::format("{}% ({}/{})", 100 * covered / total, covered, total);
}

Row rowOf(std::string name, const Json &functions, const Json &branches, const Json &conditions) {
  return {std::move(name),
          fmt::format("{}/{} functions", functions.at("called").dump(), functions.at("total").dump()),
          "branches " + shareOf(branches), "MC/DC " + shareOf(conditions)};
}

/// The last row is about all the files.
std::vector<Row> rowsOf(const Json &report, const std::filesystem::path &out) {
  std::vector<Row> rows;
  for (const Json &file : report.at("files"))
    if (file.at("functions").at("total") != 0 || file.at("branches").at("total") != 0)
      rows.push_back(rowOf(project::shownPath(out / file.at("path").get<std::string>()), file.at("functions"),
                           file.at("branches"), file.at("mcdc")));
  const std::size_t fileCount = rows.size();
  if (fileCount > kMostListed)
    rows.clear();
  const Json &criteria = report.at("criteria");
  if (fileCount != 1)
    rows.push_back(rowOf(counted(fileCount, "file"), report.at("functions"), criteria.at("branch"),
                         criteria.at("mcdc")));
  return rows;
}

/// With no line break after the last row.
std::string tableOf(const std::vector<Row> &rows) {
  std::array<std::size_t, std::tuple_size_v<Row>> widths = {};
  for (const Row &row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  std::string text;
  for (const Row &row : rows)
    text += fmt::format("{}{:{}}  {:>{}}  {:{}}  {}", text.empty() ? "" : "\n", row[0], widths[0], row[1],
                        widths[1], row[2], widths[2], row[3]);
  return text;
}

std::string lineOf(const Json &finding) {
  return fmt::format("{}:{}: {}: {} [{}]\n", project::shownPath(finding.at("file").get<std::string>()),
                     finding.at("line").dump(), finding.value("verdict", finding.value("class", "")),
                     writer::asDisplayText(finding.at("message").get<std::string>()),
                     writer::asDisplayText(finding.at("rule").get<std::string>()));
}

} // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string summariseFindings(const std::filesystem::path &out, double seconds) {
  const Json report = Json::parse(os::readFile(out / "report.json"));
  std::map<std::string, std::size_t> counts;
  std::map<std::string, std::string> lists;
  for (const Json &finding : report.at("findings")) {
    const std::string verdict = finding.value("verdict", "");
    ++counts[finding.at("class")];
    ++counts[verdict];
    lists[verdict] += lineOf(finding);
    if (finding.contains("proof"))
      lists[verdict] += "    " + finding.value("proof", "") + "\n";
    if (finding.contains("reproducer"))
      lists[verdict] += fmt::format("    {} ends in {}\n", (out / finding.value("reproducer", "")).string(),
                                    finding.value("failure", ""));
  }
  std::string text = lists[""] + lists["refuted"] + lists["open"] + lists["confirmed"];
  for (const Json &fault : report.at("faults"))
    if (!fault.contains("confirms"))
      text += fmt::format("{}:{}: found by a test alone: {}\n", project::shownPath(fault.value("file", "")),
                          fault.at("line").dump(), fault.value("kind", ""));
  const std::size_t lines = report.at("lines_checked");
  text += fmt::format("{}per 1,000 of {}:", text.empty() ? "" : "\n", counted(lines, "line"));
  for (const std::string_view name : check::kCategoryNames)
    text += fmt::format("  {} {:.1f} ({})", name,
                        1000.0 * static_cast<double>(counts[std::string(name)]) /
                            static_cast<double>(std::max<std::size_t>(lines, 1)),
                        counts[std::string(name)]);
  return text + fmt::format("\n{} confirmed  {} refuted  {} open  {:.0f} s\n"
                            "wrote {}: {}report/index.html and report/findings.sarif\n",
                            counts["confirmed"], counts["refuted"], counts["open"], seconds,
                            (out / "").string(), report.at("faults").empty() ? "" : "faults/, ");
}

std::string summarise(const std::filesystem::path &out, double seconds) {
  const Json report = Json::parse(os::readFile(out / "report.json"));
  const Json &faults = report.at("faults");
  std::string text =
      fmt::format("{}  {}  {}  {:.0f} s\n", tableOf(rowsOf(report, out)),
                  counted(report.at("tests").size(), "test"), counted(faults.size(), "fault"), seconds);
  const std::size_t branches = report.at("criteria").at("branch").value("infeasible", 0);
  if (const std::size_t conditions = report.at("criteria").at("mcdc").value("infeasible", 0);
      branches + conditions != 0)
    text += fmt::format("proved infeasible: {}{}\n", counted(branches, "branch outcome"),
                        conditions == 0 ? "" : " and " + counted(conditions, "MC/DC condition"));
  std::string further;
  for (const auto &[name, count] : report.at("criteria").items())
    if (name != "branch" && name != "mcdc" && name != "line")
      further += fmt::format("{}{} {}", further.empty() ? "" : "  ", name, shareOf(count));
  if (!report.at("criteria").contains("mutation") && report.at("mutants").at("total") != 0)
    further += fmt::format("{}mutants killed {}", further.empty() ? "" : "  ", shareOf(report["mutants"]));
  text += further.empty() ? "" : further + "\n";
  for (const Json &large : report.at("too_large"))
    text += fmt::format("{}:{}: too large for {}: {}\n",
                        project::shownPath(large.at("file").get<std::string>()), large.at("line").dump(),
                        large.at("criterion").get<std::string>(), large.at("what").get<std::string>());
  for (std::size_t index = 0; index < std::min(faults.size(), kMostListed); ++index)
    text += fmt::format(
        "{}:{}: {}\n", project::shownPath(faults[index].at("file").get<std::string>()),
        faults[index].at("line").dump(),
        faults[index].at("kind").get<std::string>() +
            (faults[index].contains("description") ? ": " + faults[index].value("description", "") : ""));
  if (const std::size_t dropped = report.at("dropped").size())
    text += fmt::format("dropped {} that did not hold under a plain compiler; report.json says why\n",
                        counted(dropped, "result"));
  return text + fmt::format("wrote {}: a GoogleTest suite{} and report/index.html\n", (out / "").string(),
                            faults.empty() ? "" : ", faults/");
}

} // namespace allele::cli

#include "driver/report/Sarif.h"

#include "driver/project/Subject.h"
#include "runtime/writer/Words.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace allele::report {
namespace {

namespace fs = std::filesystem;

std::string uriOf(const fs::path &path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.string())
    uri +=
        llvm::isAlnum(static_cast<char>(byte)) || llvm::StringRef("/-._~").contains(static_cast<char>(byte))
            ? std::string(1, static_cast<char>(byte))
            : fmt::format("%{:02X}", byte);
  return uri;
}

/// Code scanning services want paths relative to the checkout, which is where CI runs.
Json locationOf(const fs::path &file, std::uint32_t line) {
  const fs::path shown = project::shownPath(file);
  Json artifact = {{"uri", uriOf(shown)}};
  if (shown.is_relative())
    artifact["uriBaseId"] = "SRCROOT";
  return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", {{"startLine", line}}}}}};
}

Json locationOf(const Json &place) {
  return locationOf(place.at("file").get<std::string>(), place.at("line"));
}

/// Brackets would start a link.
std::string plain(const Json &text) {
  return writer::replaceAll(writer::replaceAll(text.get<std::string>(), "[", "\\["), "]", "\\]");
}

Json resultOf(const Json &place, const Json &rule, const char *level, const std::string &message) {
  return {{"ruleId", rule},
          {"level", level},
          {"message", {{"text", message}}},
          {"locations", {locationOf(place)}}};
}

void addReproducer(Json &result, const fs::path &source) {
  result["message"]["text"].get_ref<std::string &>() += ". [This program](1) reproduces it.";
  result["relatedLocations"].emplace_back(locationOf(source, 1))["id"] = 1;
}

/// `rules` has a description for each rule.
std::string logOf(const std::map<std::string, std::string> &rules, const Json &results) {
  Json described = Json::array();
  for (const auto &[id, text] : rules)
    described.push_back({{"id", id}, {"shortDescription", {{"text", text}}}});
  const Json run = {
      {"tool", {{"driver", {{"name", "Allele"}, {"version", ALLELE_VERSION}, {"rules", described}}}}},
      {"originalUriBaseIds", {{"SRCROOT", {{"uri", uriOf(fs::current_path() / "")}}}}},
      {"results", results}};
  return Json{{"version", "2.1.0"}, {"runs", Json::array({run})}}.dump(2) + "\n";
}

} // namespace

std::string writeFaultsSarif(const Results &results) {
  std::map<std::string, std::string> rules;
  Json list = Json::array();
  for (const Json &fault : results.report().at("faults")) {
    const std::string kind = fault.at("kind");
    rules[kind] = "A generated test ends in " + kind;
    addReproducer(
        list.emplace_back(resultOf(fault, kind, "error", kind + " in " + plain(fault.at("function")))),
        results.folder() / fault.at("source").get<std::string>());
  }
  return logOf(rules, list);
}

std::string writeFindingsSarif(const Results &results) {
  std::map<std::string, std::string> rules;
  Json list = Json::array();
  for (const Json &finding : results.report().at("findings")) {
    const std::string verdict = finding.value("verdict", "");
    rules[finding.at("rule")] = "Reported by " + finding.at("tool").get<std::string>();
    Json &result = list.emplace_back(resultOf(finding, finding.at("rule"),
                                              verdict == "confirmed" ? "error"
                                              : verdict == "open"    ? "warning"
                                                                     : "note",
                                              plain(finding.at("message"))));
    for (const char *property : {"class", "kind", "verdict"})
      if (finding.contains(property))
        result["properties"][property] = finding[property];
    if (finding.contains("reproducer"))
      addReproducer(result, results.folder() / finding["reproducer"].get<std::string>());
    if (finding.contains("proof"))
      result["suppressions"].push_back(
          {{"kind", "external"}, {"status", "accepted"}, {"justification", finding["proof"]}});
    for (const Json &step : finding.value("path", Json::array())) {
      Json location = locationOf(step);
      location["message"]["text"] = plain(step.at("message"));
      result["codeFlows"][0]["threadFlows"][0]["locations"].push_back({{"location", location}});
    }
  }
  return logOf(rules, list);
}

} // namespace allele::report

#include "driver/check/Sarif.h"

#include "driver/project/Errors.h"
#include "driver/project/JsonFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace allele::check {
namespace {

namespace fs = std::filesystem;
using project::Json;

constexpr int kDeepestBase = 16;

/// Null where any step of the way is missing.
const Json &at(const Json &object, const char *pointer) {
  static const Json missing;
  const Json::json_pointer place(pointer);
  return object.contains(place) ? object.at(place) : missing;
}

const Json &element(const Json &list, const Json &index) {
  return index.is_number_unsigned() && list.is_array() && index < list.size() ? list[index.get<std::size_t>()]
                                                                              : at({}, "/none");
}

std::string textOf(const Json &value) {
  return value.is_null() ? "" : value.get<std::string>();
}

fs::path pathOfUri(llvm::StringRef uri) {
  if (uri.consume_front("file://"))
    uri = uri.drop_until([](char c) { return c == '/'; });
  else
    uri.consume_front("file:");
  std::string path;
  for (std::size_t index = 0; index < uri.size(); ++index)
    if (std::uint8_t byte = 0; uri[index] == '%' && index + 2 < uri.size() &&
                               llvm::tryGetHexFromNibbles(uri[index + 1], uri[index + 2], byte)) {
      path += static_cast<char>(byte);
      index += 2;
    } else {
      path += uri[index];
    }
  return path;
}

class RunReader {
public:
  explicit RunReader(const Json &run) : run_(run) {
    for (const Json &rule : at(run, "/tool/driver/rules"))
      rules_[textOf(at(rule, "/id"))] = &rule;
  }

  std::optional<Finding> read(const Json &result) const {
    const std::string kind = textOf(at(result, "/kind"));
    const bool isSuppressed = llvm::any_of(at(result, "/suppressions"), [](const Json &suppression) {
      return at(suppression, "/status").is_null() || at(suppression, "/status") == "accepted";
    });
    const std::optional<Step> report = stepOf(at(result, "/locations/0"));
    if (!report || isSuppressed || kind == "pass" || kind == "notApplicable")
      return std::nullopt;
    Finding finding{.tool = textOf(at(run_, "/tool/driver/name")), .report = *report};
    for (const Json *id : {&at(result, "/ruleId"), &at(result, "/rule/id"),
                           &at(element(at(run_, "/tool/driver/rules"), at(result, "/ruleIndex")), "/id")})
      finding.rule = finding.rule.empty() ? textOf(*id) : finding.rule;
    const Json &rule = rules_.contains(finding.rule) ? *rules_.at(finding.rule) : at({}, "/none");
    finding.report.message = textOf(at(result, "/message/text"));
    if (finding.report.message.empty())
      finding.report.message = textOf(at(rule, "/shortDescription/text"));
    for (const Json &location : at(result, "/codeFlows/0/threadFlows/0/locations"))
      if (const std::optional<Step> step = stepOf(at(location, "/location")))
        finding.path.push_back(*step);
    addWeaknesses(result, rule, finding);
    return finding;
  }

private:
  fs::path pathOf(const Json &artifact, int depth = 0) const {
    if (depth == kDeepestBase || artifact.is_null())
      return {};
    if (!artifact.contains("uri"))
      return pathOf(at(element(at(run_, "/artifacts"), at(artifact, "/index")), "/location"), depth + 1);
    const Json &bases = at(run_, "/originalUriBaseIds");
    const std::string base = textOf(at(artifact, "/uriBaseId"));
    const fs::path own = pathOfUri(textOf(artifact.at("uri")));
    const fs::path based = bases.contains(base) ? pathOf(bases.at(base), depth + 1) / own : own;
    // The file may have been made in another checkout.
    std::error_code unreadable;
    return depth == 0 && !fs::exists(based, unreadable) ? own : based;
  }

  std::optional<Step> stepOf(const Json &location) const {
    const fs::path file = pathOf(at(location, "/physicalLocation/artifactLocation"));
    const Json &line = at(location, "/physicalLocation/region/startLine");
    if (file.empty() || !line.is_number_unsigned())
      return std::nullopt;
    return Step{{fs::absolute(file).lexically_normal(), line}, textOf(at(location, "/message/text"))};
  }

  /// As a taxon of the result, or as a tag of its rule such as "external/cwe/cwe-476".
  static void addWeaknesses(const Json &result, const Json &rule, Finding &finding) {
    std::vector<std::string> labels;
    for (const Json &taxon : at(result, "/taxa"))
      labels.push_back(textOf(at(taxon, "/toolComponent/name")) + '-' + textOf(at(taxon, "/id")));
    for (const Json &tag : at(rule, "/properties/tags"))
      labels.push_back(textOf(tag));
    const llvm::Regex weakness("cwe-([0-9]{1,5})", llvm::Regex::IgnoreCase);
    for (const std::string &label : labels)
      if (llvm::SmallVector<llvm::StringRef> groups; weakness.match(label, &groups))
        finding.weaknesses.push_back(std::stoul(groups[1].str()));
  }

  const Json &run_;
  std::map<std::string, const Json *> rules_;
};

} // namespace

std::vector<Finding> readSarif(const fs::path &path) try {
  const std::optional<Json> log = project::readJsonObject(path);
  if (!log)
    throw project::InputError(path.string() +
                              " is not SARIF: it is not JSON, is cut short, or is nested too deeply");
  if (at(*log, "/version") != "2.1.0" || !at(*log, "/runs").is_array())
    throw project::InputError(path.string() + " is not SARIF 2.1.0, with a `version` and `runs`");
  std::vector<Finding> findings;
  for (const Json &run : log->at("runs")) {
    const RunReader reader(run);
    for (const Json &result : at(run, "/results"))
      if (std::optional<Finding> finding = reader.read(result))
        findings.push_back(std::move(*finding));
  }
  return findings;
} catch (const Json::exception &error) {
  throw project::InputError(path.string() + " is not SARIF 2.1.0: " + error.what());
}

} // namespace allele::check

#include "runtime/criteria/Drawing.h"

#include "runtime/model/Program.h"
#include "runtime/os/Files.h"
#include "runtime/os/Process.h"

#include <nlohmann/json.hpp>

#include <map>
#include <sstream>

namespace allele::criteria {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLargestFile = 1 << 20;
constexpr std::chrono::seconds kPatience{20};

/// In a label, Graphviz breaks lines at \n, \l and \r.
std::string withBreaksAs(char separator, std::string label) {
  for (std::size_t at = 0; (at = label.find('\\', at)) != std::string::npos;)
    label.replace(at, 2, 1, separator);
  return label;
}

/// "open(path) [exists], create / log" names open and create.
std::vector<std::string> callsIn(const std::string &label) {
  std::string bare;
  int depth = 0;
  for (const char c : withBreaksAs(',', label)) {
    depth += c == '(' || c == '[';
    if (depth == 0)
      bare += c == '|' || c == '\n' || c == ';' ? ',' : c;
    depth -= depth > 0 && (c == ')' || c == ']');
  }
  std::vector<std::string> calls;
  std::istringstream parts(bare);
  for (std::string part, name; std::getline(parts, part, ',');)
    if (std::istringstream(part.substr(0, part.find('/'))) >> name)
      calls.push_back(model::bareNameOf(name));
  return calls;
}

} // namespace

Drawing readDrawing(const std::filesystem::path &path) {
  const std::string text = os::readText(path);
  if (text.size() > kLargestFile)
    throw std::runtime_error(path.string() + " is larger than 1 MB");
  // This engine leaves the nodes where they are, so a large graph costs no time.
  const os::ProcessResult result =
      os::run({.arguments = {"dot", "-Kosage", "-Tdot_json"}, .input = text, .timeLimit = kPatience});
  const Json graph = Json::parse(result.output, nullptr, /*allow_exceptions=*/false);
  if (!result.succeeded() || !graph.is_object() || !graph.value("directed", false))
    throw std::runtime_error(
        path.string() + " is not one digraph in Graphviz's language" +
        (result.errors.empty() ? "" : ": " + result.errors.substr(0, result.errors.find('\n'))));

  Drawing drawing{.file = path, .name = graph.value("name", "")};
  if (drawing.name.starts_with('%')) // it has no name of its own
    drawing.name = path.stem();
  std::map<std::size_t, std::size_t> places;
  for (const Json &node : graph.value("objects", Json::array())) {
    if (node.at("_gvid") < graph.value("_subgraph_cnt", 0))
      continue;
    const std::string label = node.value("label", "\\N");
    places[node.at("_gvid")] = drawing.nodes.size();
    drawing.nodes.push_back(
        {label == "\\N" || label.empty() ? node.value("name", "") : withBreaksAs(' ', label),
         node.value("shape", "") == "point" || label.empty()});
  }
  for (const Json &edge : graph.value("edges", Json::array()))
    drawing.edges.push_back(
        {places.at(edge.at("tail")), places.at(edge.at("head")), callsIn(edge.value("label", ""))});
  return drawing;
}

} // namespace allele::criteria

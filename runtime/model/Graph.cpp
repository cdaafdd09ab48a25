#include "runtime/model/Graph.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <stdexcept>
#include <tuple>
#include <unordered_map>

namespace allele::model {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

// Each list is in the order of its enumeration.
constexpr std::array<std::string_view, 8> kVertexKinds = {"class",     "method", "field",     "global",
                                                          "parameter", "result", "condition", "word"};
constexpr std::array<std::string_view, 10> kEdgeKinds = {"HAS_METHOD", "HAS_FIELD", "CALLS",    "ACCESSES",
                                                         "DECLARES",   "FLOWS",     "CONTROLS", "INHERITS",
                                                         "CONTAINS",   "OBSERVED"};

template <class Kind>
Kind kindOf(const Json &object, std::span<const std::string_view> names) {
  const std::string name = object.at("kind");
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw std::runtime_error("unknown kind '" + name + "'");
  return static_cast<Kind>(found - names.begin());
}

VertexId endOf(const Json &id, const Graph &graph) {
  if (!id.is_number_unsigned() || id.get<std::uint64_t>() >= graph.vertices.size())
    throw std::runtime_error("an edge names the node " + id.dump() + ", which does not exist");
  return id.get<VertexId>();
}

const Json &listOf(const Json &document, const std::string &name) {
  const Json &list = document.at(name);
  if (!list.is_array())
    throw std::runtime_error("'" + name + "' is not a list");
  return list;
}

Graph read(const Json &document) {
  if (document.at("version") != kVersion)
    throw std::runtime_error("version " + document.at("version").dump() + " is not supported");
  Graph graph;
  for (const Json &node : listOf(document, "nodes")) {
    if (node.at("id") != graph.vertices.size())
      throw std::runtime_error("the node " + node.at("id").dump() + " is out of order");
    graph.vertices.add({kindOf<VertexKind>(node, kVertexKinds), node.at("key"), node.at("name"),
                        node.at("file"), node.at("line"), node.value("lever", false)});
  }
  for (const Json &edge : listOf(document, "edges"))
    graph.edges.push_back({kindOf<EdgeKind>(edge, kEdgeKinds), endOf(edge.at("from"), graph),
                           endOf(edge.at("to"), graph), edge.value("writes", false), edge.value("tries", 0U),
                           edge.value("moves", 0U)});
  return graph;
}

} // namespace

std::string parameterKey(std::string_view method, std::size_t index) {
  return std::string(method) + '#' + std::to_string(index);
}

std::string resultKey(std::string_view method) {
  return std::string(method) + "#result";
}

std::string conditionKey(std::string_view method, std::size_t index) {
  return std::string(method) + '?' + std::to_string(index);
}

std::string_view nameOf(VertexKind kind) {
  return kVertexKinds[indexOf(kind)];
}

std::string_view nameOf(EdgeKind kind) {
  return kEdgeKinds[indexOf(kind)];
}

Graph merge(const std::vector<const Graph *> &graphs) {
  Graph merged;
  std::unordered_map<std::string_view, VertexId> vertexOfKey;
  std::map<std::tuple<EdgeKind, VertexId, VertexId>, std::size_t> placeOfEdge;
  for (const Graph *graph : graphs) {
    Table<VertexId, VertexId> renamed;
    for (const Vertex &vertex : graph->vertices) {
      const auto [entry, isNew] = vertexOfKey.try_emplace(vertex.key);
      if (isNew)
        entry->second = merged.vertices.add(vertex);
      else if (merged.vertices[entry->second].file.empty() && !vertex.file.empty())
        merged.vertices[entry->second] = vertex;
      renamed.add(entry->second);
    }
    for (Edge edge : graph->edges) {
      edge.from = renamed[edge.from];
      edge.to = renamed[edge.to];
      const auto [entry, isNew] =
          placeOfEdge.try_emplace({edge.kind, edge.from, edge.to}, merged.edges.size());
      if (isNew)
        merged.edges.push_back(edge);
      else
        merged.edges[entry->second].writes |= edge.writes;
    }
  }
  return merged;
}

// One node or edge a line, so that grep and diff work on the file.
std::string toJson(const Graph &graph) {
  std::string text = R"({"version":)" + std::to_string(kVersion) + R"(,"nodes":[)";
  const auto addLine = [&text](const Json &object) {
    text += text.ends_with('[') ? "\n" : ",\n";
    text += object.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  for (const VertexId id : graph.vertices.ids()) {
    const Vertex &vertex = graph.vertices[id];
    addLine({{"id", id},
             {"kind", nameOf(vertex.kind)},
             {"key", vertex.key},
             {"name", vertex.name},
             {"file", vertex.file},
             {"line", vertex.line},
             {"lever", vertex.isLever}});
  }
  text += "\n],\"edges\":[";
  for (const Edge &edge : graph.edges) {
    Json object = {{"kind", nameOf(edge.kind)}, {"from", edge.from}, {"to", edge.to}};
    if (edge.kind == EdgeKind::Accesses)
      object["writes"] = edge.writes;
    if (edge.kind == EdgeKind::Observed)
      object.update({{"tries", edge.tries}, {"moves", edge.moves}});
    addLine(object);
  }
  return text + "\n]}\n";
}

Graph graphFromJson(std::string_view text) {
  try {
    return read(Json::parse(text));
  } catch (const std::exception &error) {
    throw std::runtime_error(std::string("not a dependency graph: ") + error.what());
  }
}

} // namespace allele::model

#include "runtime/model/Graph.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <tuple>
#include <unordered_map>

namespace allele::model {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

// Each list is in the order of its enumeration.
using KindNames = std::array<std::string_view, 4>;
constexpr KindNames kVertexKinds = {"class", "method", "field", "global"};
constexpr KindNames kEdgeKinds = {"HAS_METHOD", "HAS_FIELD", "CALLS", "ACCESSES"};

template <class Kind>
Kind kindOf(const Json &object, const KindNames &names) {
  const std::string name = object.at("kind");
  const auto *found = std::ranges::find(names, name);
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
                        node.at("file"), node.at("line")});
  }
  for (const Json &edge : listOf(document, "edges"))
    graph.edges.push_back({kindOf<EdgeKind>(edge, kEdgeKinds), endOf(edge.at("from"), graph),
                           endOf(edge.at("to"), graph), edge.at("writes")});
  return graph;
}

} // namespace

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
             {"kind", kVertexKinds[indexOf(vertex.kind)]},
             {"key", vertex.key},
             {"name", vertex.name},
             {"file", vertex.file},
             {"line", vertex.line}});
  }
  text += "\n],\"edges\":[";
  for (const Edge &edge : graph.edges)
    addLine({{"kind", kEdgeKinds[indexOf(edge.kind)]},
             {"from", edge.from},
             {"to", edge.to},
             {"writes", edge.writes}});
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

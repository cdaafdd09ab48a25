#include "gnn/graph/Drawing.h"

#include <array>
#include <set>

namespace allele::graph {
namespace {

using model::EdgeKind;
using model::indexOf;
using model::VertexId;

constexpr std::size_t kHops = 3;
/// On each side of the variable.
constexpr std::size_t kMostNeighbours = 24;
// In the order of model::VertexKind.
constexpr std::array kShapes = {"tab", "box", "ellipse", "ellipse", "invhouse", "house", "hexagon", "note"};

/// Graphviz also reads HTML's entities in a label.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char character : text)
    if (character == '&')
      result += "&amp;";
    else
      result.append(character == '"' || character == '\\', '\\') += character;
  return result;
}

std::string draw(const model::Graph &graph, const std::set<VertexId> &shown,
                 std::span<const VertexId> marked) {
  std::string text = "digraph dependencies {\n  rankdir=LR\n  node [fontname=Helvetica fontsize=11]\n"
                     "  edge [fontname=Helvetica fontsize=8]\n";
  for (const VertexId id : shown) {
    const model::Vertex &vertex = graph.vertices[id];
    const bool isCondition = vertex.kind == model::VertexKind::Condition;
    text += "  " + std::to_string(indexOf(id)) + " [shape=" + kShapes[indexOf(vertex.kind)] + " label=\"" +
            (isCondition ? std::to_string(vertex.line) + ": " : "") + escaped(vertex.name) + '"' +
            (vertex.isLever ? " penwidth=2" : "") + "]\n";
  }
  for (const VertexId id : marked)
    text += "  " + std::to_string(indexOf(id)) + " [style=filled fillcolor=gold]\n";
  for (const model::Edge &edge : graph.edges)
    if (shown.contains(edge.from) && shown.contains(edge.to))
      text += "  " + std::to_string(indexOf(edge.from)) + " -> " + std::to_string(indexOf(edge.to)) +
              " [label=" + (edge.writes ? "WRITES" : std::string(nameOf(edge.kind))) +
              (edge.kind == EdgeKind::Flows ? "" : " color=gray") + "]\n";
  return text + "}\n";
}

std::set<VertexId> follow(const model::Graph &graph, std::span<const VertexId> variables,
                          VertexId model::Edge::*near, VertexId model::Edge::*far) {
  std::set<VertexId> reached(variables.begin(), variables.end());
  for (std::size_t hop = 0; hop < kHops; ++hop) {
    const std::set<VertexId> before = reached;
    for (const model::Edge &edge : graph.edges) {
      const bool isCausal =
          edge.kind == EdgeKind::Flows ||
          (edge.kind == EdgeKind::Controls && graph.vertices[edge.to].kind == model::VertexKind::Result);
      if ((isCausal || (hop == 0 && edge.writes)) && before.contains(edge.*near) &&
          reached.size() < kMostNeighbours + variables.size())
        reached.insert(edge.*far);
    }
  }
  return reached;
}

} // namespace

std::string toDot(const model::Graph &graph) {
  const auto ids = graph.vertices.ids();
  return draw(graph, {ids.begin(), ids.end()}, {});
}

std::string toDot(const model::Graph &graph, std::span<const VertexId> variables) {
  std::set<VertexId> shown = follow(graph, variables, &model::Edge::from, &model::Edge::to);
  shown.merge(follow(graph, variables, &model::Edge::to, &model::Edge::from));
  return draw(graph, shown, variables);
}

} // namespace allele::graph

#include "gnn/graph/Input.h"

#include "runtime/model/Graph.h"

namespace allele::graph {
namespace {

constexpr std::size_t kKindCount = model::indexOf(model::VertexKind::Global) + 1;
constexpr std::size_t kNoiseWidth = 16;

} // namespace

Input::Input(Adjacency adjacency, const Matrix &features)
    : adjacency(std::move(adjacency)), spreadFeatures(features.rows, features.columns) {
  this->adjacency.multiply(features.values.data(), features.columns, spreadFeatures.values.data());
}

Adjacency adjacencyOf(const model::Graph &graph) {
  std::vector<Pair> links;
  links.reserve(graph.edges.size());
  for (const model::Edge &edge : graph.edges)
    links.push_back({static_cast<std::uint32_t>(edge.from), static_cast<std::uint32_t>(edge.to)});
  return {graph.vertices.size(), links};
}

Matrix featuresOf(const model::Graph &graph, Random &random) {
  Matrix features(graph.vertices.size(), kKindCount + kNoiseWidth);
  std::normal_distribution<float> noise;
  for (std::size_t row = 0; row < features.rows; ++row) {
    features.at(row, model::indexOf(graph.vertices.rows[row].kind)) = 1;
    for (std::size_t column = kKindCount; column < features.columns; ++column)
      features.at(row, column) = noise(random);
  }
  return features;
}

} // namespace allele::graph

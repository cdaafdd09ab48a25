#include "gnn/graph/Input.h"

#include "runtime/model/Graph.h"

namespace allele::graph {
namespace {

constexpr std::size_t kNoiseWidth = 16;

} // namespace

Input::Input(Adjacency adjacency, const Matrix &features)
    : adjacency(std::move(adjacency)), spreadFeatures(features.rows, features.columns) {
  this->adjacency.multiply(features.values.data(), features.columns, spreadFeatures.values.data());
}

Matrix featuresOf(const std::vector<model::VertexKind> &kinds, model::VertexKind lastKind, Random &random) {
  const std::size_t kindCount = model::indexOf(lastKind) + 1;
  Matrix features(kinds.size(), kindCount + kNoiseWidth);
  std::normal_distribution<float> noise;
  for (std::size_t row = 0; row < features.rows; ++row) {
    features.at(row, model::indexOf(kinds[row])) = 1;
    for (std::size_t column = kindCount; column < features.columns; ++column)
      features.at(row, column) = noise(random);
  }
  return features;
}

} // namespace allele::graph

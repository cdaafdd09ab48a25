// What the encoder reads of a dependency graph.
#pragma once

#include "gnn/graph/Adjacency.h"
#include "gnn/graph/Matrix.h"

namespace allele::model {
enum class VertexKind : std::uint8_t;
}

namespace allele::graph {

struct Input {
  Input(Adjacency adjacency, const Matrix &features);

  Adjacency adjacency;
  /// adjacency × features: the first layer's propagation, which no weight changes.
  Matrix spreadFeatures;
};

/// A row per vertex: its kind, one-hot up to `lastKind`, and then 16 standard normal values that tell it from
/// its likes.
Matrix featuresOf(const std::vector<model::VertexKind> &kinds, model::VertexKind lastKind, Random &random);

} // namespace allele::graph

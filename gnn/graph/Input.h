// What the encoder reads of a dependency graph.
#pragma once

#include "gnn/graph/Adjacency.h"
#include "gnn/graph/Matrix.h"

namespace allele::model {
struct Graph;
}

namespace allele::graph {

struct Input {
  Input(Adjacency adjacency, const Matrix &features);

  Adjacency adjacency;
  /// adjacency × features: the first layer's propagation, which no weight changes.
  Matrix spreadFeatures;
};

/// Ignores the kinds and directions of edges.
Adjacency adjacencyOf(const model::Graph &graph);
/// A row per vertex: its kind, one-hot, and then 16 standard normal values that tell it from its likes.
Matrix featuresOf(const model::Graph &graph, Random &random);

} // namespace allele::graph

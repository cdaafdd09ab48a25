// The published ranking: train the autoencoder on the whole graph, and rank variables by embedding norm.
#pragma once

#include "runtime/model/Graph.h"

#include <cstdint>
#include <vector>

namespace allele::tool {

struct NormRanking {
  struct Variable {
    model::VertexId id;
    double score = 0;
  };

  std::vector<double> losses;      // one per epoch; none if the graph has no edge to learn from
  std::vector<Variable> variables; // best first
};

NormRanking rankByNorm(const model::Graph &graph, std::uint64_t seed, unsigned epochs);

} // namespace allele::tool

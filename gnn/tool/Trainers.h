// The two ways to train the autoencoder. See docs/ranking.md.
#pragma once

#include "gnn/graph/Training.h"
#include "runtime/model/Graph.h"

namespace allele::tool {

/// Reconstructs the whole graph of classes, methods, fields and globals. Other vertices' rows are zeroes.
graph::Training trainAsPublished(const model::Graph &graph, std::uint64_t seed, unsigned epochs);

/// Predicts edges that the encoder is not shown (after MaskGAE, Li et al., 2023), and what the search has
/// observed: that a variable moves a goal's distance, or that it does not.
graph::Training trainMasked(const model::Graph &graph, std::uint64_t seed, unsigned epochs);

} // namespace allele::tool

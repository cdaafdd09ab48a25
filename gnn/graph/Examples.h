// What the inner-product decoder is asked to tell apart, and how badly it does.
#pragma once

#include "gnn/graph/Adjacency.h"

namespace allele::graph {

struct Examples {
  std::vector<Pair> links;
  std::vector<Pair> gaps;

  /// The mean of -log σ(zi·zj) over the links, plus that of -log(1 - σ(zi·zj)) over the gaps. Adds its
  /// gradient to `gradient`, which has the shape of `embeddings`, in the same pass and with no copy of a row.
  double loss(const float *embeddings, std::size_t width, float *gradient) const;
};

} // namespace allele::graph

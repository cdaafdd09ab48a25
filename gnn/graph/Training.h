// What allele-rank prints.
#pragma once

#include "gnn/graph/Matrix.h"

#include <string>
#include <string_view>

namespace allele::graph {

struct Training {
  std::vector<double> losses; // one per epoch; none if the graph has no edge to learn from
  Matrix embeddings;          // a row per vertex
};

std::string toJson(const Training &training);
/// Throws if the text is not what toJson writes for a graph of that size.
Training trainingFromJson(std::string_view text, std::size_t vertexCount);

} // namespace allele::graph

// Says to a reader how a variable is set.
#pragma once

#include "gnn/graph/Ranking.h"

namespace allele::graph {

/// The few most direct calls and assignments, as "Door::setCode(code)" or "limit =".
std::vector<std::string> listSetters(const model::Graph &graph, Ranking &ranking, model::VertexId variable);

} // namespace allele::graph

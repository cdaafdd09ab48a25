// The dependency graph in Graphviz's language.
#pragma once

#include "runtime/model/Graph.h"

#include <span>

namespace allele::graph {

std::string toDot(const model::Graph &graph);
/// Only the variables, what sets them and what they decide, as far as a page has room for.
std::string toDot(const model::Graph &graph, std::span<const model::VertexId> variables);

} // namespace allele::graph

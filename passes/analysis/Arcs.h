// A function's control-flow graph, with only its conditions for nodes.
#pragma once

#include "passes/analysis/FlowGraph.h"
#include "passes/analysis/Plan.h"

#include <map>

namespace allele::analysis {

/// `labels` has the outcome of each edge that takes one, and `entries` that of each block where control may
/// start: the function's first, and each handler's.
std::vector<model::Arc> findArcs(const Plan &plan, const FlowGraph &graph,
                                 const llvm::DenseMap<FlowEdge, std::uint32_t> &labels,
                                 const std::map<std::uint32_t, llvm::BasicBlock *> &entries);

} // namespace allele::analysis

#pragma once

#include "passes/analysis/CounterFlow.h"
#include "passes/analysis/Decisions.h"

namespace allele::analysis {

/// A function whose branches have their outcomes.
struct TiedFunction {
  const Mapping &mapping;
  CounterFlow &counters;
  FlowGraph &graph;
  const llvm::DenseMap<FlowEdge, std::uint32_t> &labels;
  const Sides &sides;

  /// The outcomes that lead to the block; the Entry if no other is known.
  std::vector<std::uint32_t> parentsOf(const llvm::BasicBlock *block) const {
    std::vector<std::uint32_t> parents = graph.controllersOf(block, labels);
    return parents.empty() ? std::vector<std::uint32_t>{0} : parents;
  }
};

} // namespace allele::analysis

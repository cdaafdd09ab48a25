// Clang's counters and their sums and differences, evaluated in a FlowGraph's pseudo-random flow.
#pragma once

#include "passes/analysis/FlowGraph.h"
#include "passes/analysis/Mapping.h"

namespace allele::analysis {

class CounterFlow {
public:
  CounterFlow(const Mapping &mapping, const FlowGraph &graph);

  std::uint64_t of(llvm::coverage::Counter counter);
  /// The first block that always runs as often as llvm-cov would say of the counter; null if there is none.
  llvm::BasicBlock *blockOf(llvm::coverage::Counter counter) { return blocks_[of(counter)]; }

private:
  const Mapping &mapping_;
  const FlowGraph &graph_;
  std::vector<std::optional<std::uint64_t>> expressions_;
  std::map<std::uint64_t, llvm::BasicBlock *> blocks_;
};

} // namespace allele::analysis

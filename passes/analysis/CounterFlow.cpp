#include "passes/analysis/CounterFlow.h"

#include <llvm/IR/IntrinsicInst.h>

#include <random>

using namespace llvm;

namespace allele::analysis {
namespace {

/// A `?:` that needs no branch adds its condition. If that varies, the share of the block's runs that it
/// counts must be like no other.
std::uint64_t stepOf(const InstrProfIncrementInst &increment) {
  const auto *step = dyn_cast<ConstantInt>(increment.getStep());
  return step ? step->getZExtValue() : std::mt19937_64(increment.getIndex()->getZExtValue())() | 1;
}

} // namespace

CounterFlow::CounterFlow(const Mapping &mapping, const FlowGraph &graph)
    : mapping_(mapping), graph_(graph), expressions_(mapping.expressions.size()), blocks_{{0, nullptr}} {
  for (BasicBlock &block : *mapping.function)
    blocks_.try_emplace(graph.flowThrough(&block), &block);
}

std::uint64_t CounterFlow::of(coverage::Counter counter) {
  if (!counter.isExpression()) {
    std::uint64_t flow = 0;
    for (const InstrProfIncrementInst *increment : mapping_.incrementsOf(counter))
      flow += stepOf(*increment) * graph_.flowThrough(increment->getParent());
    return flow;
  }
  std::optional<std::uint64_t> &flow = expressions_[counter.getExpressionID()];
  if (!flow) {
    const auto &[kind, lhs, rhs] = mapping_.expressions[counter.getExpressionID()];
    flow = kind == coverage::CounterExpression::Add ? of(lhs) + of(rhs) : of(lhs) - of(rhs);
  }
  return *flow;
}

} // namespace allele::analysis

// A function's control flow as its source shows it.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace allele::analysis {

/// A block, and the index of one of its successors.
using FlowEdge = std::pair<llvm::BasicBlock *, unsigned>;

/// Unoptimised IR joins paths that the source keeps apart, and then branches again: after `&&` and `||`, and
/// through the cleanups of a scope. Here such a block has a node per way through it. Edges to failed safety
/// checks and to landing pads are left out; a landing pad is a further entry.
class FlowGraph {
public:
  explicit FlowGraph(llvm::Function &function);

  /// How often the block runs in one pseudo-random flow, modulo 2^64. Two sums of these are equal only if
  /// they are equal in every execution, which turns algebra on Clang's counters into arithmetic.
  std::uint64_t flowThrough(const llvm::BasicBlock *block) const;

  /// False if it has a loop that nothing leaves. No flow enters such a loop, though control does.
  bool canAlwaysEnd() const;

  /// Gives a label to a block where control may start. The function's entry has label 0.
  void addEntry(const llvm::BasicBlock *block, std::uint32_t label);

  /// The labels of the nearest labelled edges and entries that the block is control dependent on, in order.
  std::vector<std::uint32_t> controllersOf(const llvm::BasicBlock *block,
                                           const llvm::DenseMap<FlowEdge, std::uint32_t> &labels) const;

  /// The first stops on each way out of the blocks, or out of them by one successor. Null stands for the
  /// exit.
  std::vector<const llvm::BasicBlock *>
  stopsAfter(llvm::ArrayRef<const llvm::BasicBlock *> blocks, std::optional<unsigned> successor,
             llvm::function_ref<bool(const llvm::BasicBlock *)> isStop) const;

private:
  struct Arc {
    unsigned node;
    unsigned successor; // its index at the block that the arc leaves
  };
  struct Node {
    llvm::BasicBlock *block = nullptr;
    int parent = -1; // in a spanning forest; always an earlier node
    llvm::SmallVector<Arc, 2> arcs;
    llvm::SmallVector<Arc, 2> controllers;       // `node` is where each starts
    llvm::SmallVector<std::uint32_t, 1> entries; // the labels of those that always lead here
    std::uint64_t flow = 0;
  };

  void explore(llvm::Function &function);
  void circulate();
  std::vector<unsigned> postDominators() const;
  void findControllers();

  std::vector<Node> nodes_;
  std::vector<unsigned> postDominators_;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<unsigned, 1>> copies_;
};

} // namespace allele::analysis

// What is worked out once about a prepared function: the order of its blocks, its loops, and its ranges.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instructions.h>

#include <memory>

namespace llvm {
class TargetLibraryInfo;
}

namespace allele::solve {

using Blocks = llvm::DenseSet<const llvm::BasicBlock *>;

/// A function, or a cycle in it. Every edge inside goes to a later part, or back to the header.
struct Region {
  struct Part {
    const llvm::BasicBlock *block = nullptr; // or else a loop
    std::unique_ptr<Region> loop;
  };
  const llvm::BasicBlock *header = nullptr;
  std::vector<Part> parts;
  bool hasSideEntries = false;
  std::vector<const llvm::Instruction *> results; // those that are used after it
  std::vector<const llvm::AllocaInst *> writtenPrivates;
  bool writesShared = false;
  bool mayRelease = false;
};

struct Body {
  llvm::Function *function = nullptr;
  Region whole;
  /// The locals that are only read and written, by this function's own instructions.
  llvm::DenseSet<const llvm::AllocaInst *> privates;
  Blocks returning; // those from which it can return
};

Body describe(llvm::Function &function, llvm::function_ref<bool(const llvm::CallBase &)> mayWrite);
/// Those from which one of the `ends` can be reached, and the ends themselves.
Blocks leadingTo(llvm::SmallVector<const llvm::BasicBlock *> ends);

/// What LLVM's LazyValueInfo and ScalarEvolution know.
struct Ranges {
  llvm::DenseSet<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> deadEdges;
  llvm::DenseMap<const llvm::PHINode *, llvm::ConstantRange> ofLoopVariables;
};

Ranges findRanges(llvm::Function &function, llvm::TargetLibraryInfo &library);

} // namespace allele::solve

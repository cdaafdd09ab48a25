// The two passes, one at each end of the pipeline. A module goes through each once, however often it is
// compiled.
#pragma once

#include <llvm/IR/PassManager.h>

namespace allele::instrument {

/// Reads the goals from the IR as Clang left it, and makes every change that optimisation must respect.
struct BeforeOptimisation : llvm::PassInfoMixin<BeforeOptimisation> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// Adds what is cheaper once the code is optimised, and what would have hindered the optimiser.
struct AfterOptimisation : llvm::PassInfoMixin<AfterOptimisation> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace allele::instrument

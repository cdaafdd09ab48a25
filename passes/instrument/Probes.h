// Counters and branch-distance hooks. They go in before optimisation as calls to markers, which touch none of
// the subject's memory, and become loads and stores after it.
#pragma once

#include "passes/analysis/Plan.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace allele::instrument {

/// As AlleleFunction. All are null for a function that was not emitted, and the last two if it has no mutant.
struct ProbeArrays {
  llvm::GlobalVariable *counters = nullptr;
  llvm::GlobalVariable *watch = nullptr;
  llvm::GlobalVariable *switches = nullptr;
  llvm::Function *mutated = nullptr;
};

ProbeArrays markProbes(const analysis::Plan &plan);
/// Makes the standard library's `operator==` leave a distance too: two strings may differ in length alone.
void markLibraryEqualities(llvm::Module &module);

void expandProbes(llvm::Module &module);

} // namespace allele::instrument

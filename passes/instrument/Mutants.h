// Mutant schemata (Untch, Offutt and Harrold, 1993): all of a function's mutants in one body, each behind a
// switch.
#pragma once

#include "passes/analysis/MutantPlan.h"

#include <llvm/IR/IRBuilder.h>

namespace allele::instrument {

/// Emits whether the mutant at this place in the list is on. It is told whether the mutant would differ here,
/// and two numbers that are equal where it comes closest to that.
using AskSwitch = llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, std::size_t mutant,
                                                   llvm::Value *differs, llvm::Value *lhs, llvm::Value *rhs)>;

void insertMutants(llvm::ArrayRef<analysis::TiedMutant> mutants, AskSwitch ask);

/// A function's mutants in a copy of it, which has no probes and no checks of arithmetic, and is not
/// optimised. So the search's own runs pay one branch for each call, and the compiler little.
struct MutatedCopy {
  llvm::Function *function = nullptr;
  llvm::GlobalVariable *switches = nullptr; // as AlleleFunction's
};

MutatedCopy makeMutatedCopy(const analysis::Plan &plan, std::vector<analysis::TiedMutant> mutants);
/// if (switches[0]) return copy(arguments...)
void divertToCopy(llvm::Function &original, const MutatedCopy &copy);

} // namespace allele::instrument

// Ties the front end's mutants to a function's instructions.
#pragma once

#include "passes/analysis/MutantDraft.h"
#include "passes/analysis/Plan.h"

namespace allele::analysis {

struct TiedMutant {
  const MutantDraft *draft = nullptr;
  /// What it changes. For Negation, the condition; for Logical, the branch on the right operand's last.
  llvm::Instruction *at = nullptr;
  // Logical.
  std::array<std::vector<Place>, 2> exits;
  llvm::BasicBlock *rightOperand = nullptr;
  unsigned trueSuccessor = 0;
};

class MutantPlanner {
public:
  /// Takes kMutantsMetadata out of the module.
  explicit MutantPlanner(llvm::Module &module);

  /// Adds to the plan's model those whose places it finds, and gives them in the same order. Needs the IR as
  /// Clang left it.
  std::vector<TiedMutant> tie(Plan &plan) const;

private:
  std::vector<MutantDraft> drafts_; // by file and anchor
};

} // namespace allele::analysis

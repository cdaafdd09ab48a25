// The lines that llvm-cov counts in a function, and the outcomes which show that each has run.
#pragma once

#include "passes/analysis/TiedFunction.h"

namespace allele::analysis {

/// By line: the regions whose greatest count llvm-cov would give it.
std::map<std::uint32_t, std::vector<const Region *>> findLines(const Mapping &mapping);

/// Adds the lines, and a Block outcome wherever Clang counts one and no branch does. Gives the blocks where
/// control may start, by outcome: the function's entry, and each handler.
std::map<std::uint32_t, llvm::BasicBlock *> addLines(const TiedFunction &function, Plan &plan);

} // namespace allele::analysis

#pragma once

#include "passes/analysis/Mapping.h"
#include "passes/analysis/Plan.h"

#include <array>

namespace allele::analysis {

class SourceText;

/// A branch region's false and true outcomes; 0 for a folded side.
using Sides = llvm::DenseMap<const Region *, std::array<std::uint32_t, 2>>;

/// Adds the MC/DC decisions, and an outcome for each of their first 256 test vectors.
void addDecisions(const Mapping &mapping, SourceText &source, const Sides &sides, Plan &plan);

} // namespace allele::analysis

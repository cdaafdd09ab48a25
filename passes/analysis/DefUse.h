// For the `defuse` criterion: which of a function's stores can reach which of its loads (Rapps and Weyuker,
// 1985).
#pragma once

#include "passes/analysis/TiedFunction.h"

namespace allele::analysis {

/// A private local gets a Pair outcome for each pair. Any other variable gets a probe at each access, since
/// its pairs span functions and units.
void addDefUse(const TiedFunction &function, SourceText &source, Plan &plan);

} // namespace allele::analysis

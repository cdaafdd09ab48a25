#pragma once

#include "runtime/model/Code.h"

namespace llvm {
class Function;
} // namespace llvm

namespace allele::analysis {

/// Fills in `integers`, `reals` and `strings`: a bounded number of each, without repeats.
void collectSeeds(llvm::Function &function, model::Function &seeds);

} // namespace allele::analysis

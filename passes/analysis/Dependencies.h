#pragma once

#include "passes/analysis/Plan.h"

#include <span>

namespace allele::analysis {

/// Takes kDeclarationsMetadata out of the module, keeps what its code uses, and adds the calls, the
/// conditions and the flow of data. Needs the IR as Clang left it.
model::Graph takeDependencyGraph(llvm::Module &module, std::span<const Plan> plans);

} // namespace allele::analysis

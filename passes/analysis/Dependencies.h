#pragma once

#include "passes/analysis/Plan.h"

#include <span>

namespace allele::analysis {

/// Takes kDeclarationsMetadata out of the module.
model::Code takeDeclarations(llvm::Module &module);

/// Keeps what the code uses of the `declared` graph, and adds the calls, the conditions and the flow of data.
/// Needs the IR as Clang left it.
model::Graph makeDependencyGraph(llvm::Module &module, model::Graph declared, std::span<const Plan> plans);

} // namespace allele::analysis

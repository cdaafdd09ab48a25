#pragma once

#include "runtime/model/Graph.h"

namespace llvm {
class Module;
} // namespace llvm

namespace allele::analysis {

/// Takes kDeclarationsMetadata out of the module, keeps what its code uses, and adds the direct calls.
model::Graph takeDependencyGraph(llvm::Module &module);

} // namespace allele::analysis

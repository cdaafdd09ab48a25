#pragma once

#include "runtime/model/Graph.h"

namespace llvm {
class Module;
} // namespace llvm

namespace allele::analysis {

/// The front end tells the pass what the IR has lost, such as the fields' names, in this named metadata: an
/// encoded model::Code of which only the graph is filled in. A Method's key there is its symbol.
constexpr const char *kDeclarationsMetadata = "allele.declarations";

/// Takes those declarations out of the module, keeps the ones that its code uses, and adds the direct calls.
model::Graph takeDependencyGraph(llvm::Module &module);

} // namespace allele::analysis

// The instrumentation for a user's own test programs: mutants, and a trace of the outcomes that run. It needs
// only runtime/trace, and leaves `main` and the sanitizers as they are.
#pragma once

namespace llvm {
class Module;
}

namespace allele::instrument {

/// Needs the IR as Clang left it.
void instrumentForTracing(llvm::Module &module);

} // namespace allele::instrument

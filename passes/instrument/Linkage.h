// Changes what the subject's symbols refer to, and where they live.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class GlobalValue;
class GlobalVariable;
class Module;
} // namespace llvm

namespace allele::instrument {

/// Sends the uses of what Intercepted.def lists to the runtime. Under its new name the optimiser does not
/// know a function, so it neither removes nor joins calls. Run it again for the calls that the optimiser
/// adds.
void interceptLibraryCalls(llvm::Module &module);
/// Withdraws the language's licence to leave out calls to `new` and `delete`.
void keepAllocations(llvm::Module &module);

/// Returns the table for AlleleUnit::imports, and makes each import that has a stub fall back on it.
llvm::GlobalVariable *bindImports(llvm::Module &module, llvm::ArrayRef<llvm::GlobalValue *> imports);

/// The runtime has the program's `main`.
void renameMain(llvm::Module &module);

/// Moves the mutable globals to the sections that the runtime resets between tests.
void gatherGlobals(llvm::Module &module);

} // namespace allele::instrument

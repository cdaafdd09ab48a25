// Rewrites a function into the form that the solver reads.
//
// No pass that reasons from undefined behaviour runs, and the flags that would let an analysis do so are
// dropped: a branch that only an overflow takes is still taken in a build without checks.
#pragma once

#include <llvm/IR/InstrTypes.h>

namespace allele::solve {

/// Takes (passes, AlleleCheck), and stands where a safety check branched.
constexpr llvm::StringLiteral kCheckMarker = "allele.check";

/// False if control may move in ways that its branches do not show, as with setjmp.
bool canFollow(const llvm::Function &function);
bool isMarker(const llvm::CallBase &call);
/// The pointer that a plain store, memset, memcpy or memmove writes through; null for anything else.
const llvm::Value *writtenBy(const llvm::Instruction &instruction);

/// Turns checks into markers, drops the probes but for counters, and puts scalar locals into registers. If it
/// `tracksReads`, each read of such a local gets a check of the kind AlleleCheckRead.
void prepare(llvm::Function &function, bool tracksReads);

} // namespace allele::solve

// What stops a test that has undefined behaviour, or that would not end.
#pragma once

namespace llvm {
class Function;
class Module;
template <class, class...>
class AnalysisManager;
} // namespace llvm

namespace allele::instrument {

// Before optimisation.

/// Turns each UBSan trap into a call to __allele_check_failed.
void reportFailedChecks(llvm::Module &module);
/// For one of the subject's own functions: fills its small locals with __allele_fill, and, if it is a
/// destructor, calls __allele_destroyed as it returns. If it `checksReads`, it fills every local, and calls
/// __allele_read_fill.
void trackLifetimes(llvm::Function &function, bool checksReads);
/// Keeps the optimiser from adding loads that AddressSanitizer would report.
void requestAddressChecks(llvm::Module &module);
/// Forgets that a function is pure: with probes inside, it no longer is.
void dropPurity(llvm::Function &function);

// After it.

/// No fill makes a test for equality come out true, so replays cannot show that one rests on uninitialised
/// memory. In the suite, what an earlier test left there can.
void checkBranchesOnFreshMemory(llvm::Module &module);
void chargeFuel(llvm::Module &module);
void addAddressChecks(llvm::Module &module, llvm::AnalysisManager<llvm::Module> &analyses);

} // namespace allele::instrument

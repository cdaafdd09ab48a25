// Clang's coverage mapping, which says what llvm-cov would call a branch, a condition or a decision.
#pragma once

#include "passes/analysis/RegionName.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ProfileData/Coverage/CoverageMapping.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Function;
class InstrProfIncrementInst;
class InstrProfMCDCTVBitmapUpdate;
class Module;
} // namespace llvm

namespace allele::analysis {

using Region = llvm::coverage::CounterMappingRegion;

/// One function's regions, and the instructions that would have counted them.
struct Mapping {
  std::string profileName;            // the linker's name; with internal linkage, after a file and a colon
  llvm::Function *function = nullptr; // null if the compiler emitted no code for it
  std::vector<std::string> files;     // by Region::FileID; each use of a macro has its own
  std::vector<llvm::coverage::CounterExpression> expressions;
  std::vector<Region> regions;                                                // the first spans the body
  std::map<unsigned, std::vector<llvm::InstrProfIncrementInst *>> increments; // by counter
  std::vector<llvm::InstrProfMCDCTVBitmapUpdate *> vectorUpdates;

  /// None unless it is one of Clang's own counters.
  llvm::ArrayRef<llvm::InstrProfIncrementInst *> incrementsOf(llvm::coverage::Counter counter) const;
  /// The region, then the use of the macro that holds it, and so on out to the function's own file.
  std::vector<const Region *> expansionsOf(const Region &region) const;
  unsigned lineOf(const Region &region) const { return expansionsOf(region).back()->LineStart; }
};

/// Functions in system headers have no mapping.
std::vector<Mapping> readMappings(llvm::Module &module);
/// Removes all that Clang emitted for llvm-cov, so that the program needs no profile runtime.
void eraseMappings(llvm::Module &module);

} // namespace allele::analysis

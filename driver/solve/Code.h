// The subject's bitcode, linked into one module. A function is made ready for the solver when first needed.
#pragma once

#include "driver/solve/Body.h"
#include "runtime/solving/Query.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

#include <map>

namespace allele::solve {

/// If the variable is a function's array of counters.
std::optional<std::uint32_t> firstCounterOf(const llvm::GlobalVariable &variable);

/// Which mutant a call of the hook asks about.
std::optional<std::uint32_t> switchOf(const llvm::CallBase &hook);

class Code {
public:
  /// Throws std::runtime_error if the units cannot be read or linked.
  explicit Code(const solving::Subject &subject);

  const llvm::Module &module() const { return *module_; }
  const llvm::TargetLibraryInfo &library() const { return *library_; }
  /// Null if the function that was linked has no such counter.
  const llvm::Function *functionOf(std::uint32_t counter) const;
  /// The copy of a function that has this mutant, or null.
  const llvm::Function *copyWith(std::uint32_t mutant) const;
  const llvm::Function *thunk(std::uint32_t unit, std::uint32_t index) const;
  std::vector<const llvm::Function *> constructors() const;

  /// Null unless the definition is the one that runs, and its control flow is all in its branches.
  const Body *bodyOf(const llvm::Function &function);
  const Ranges &rangesOf(const Body &body);
  /// Whether the call may write to memory that its caller can see, or release some.
  bool mayWrite(const llvm::CallBase &call);

  /// Of reading and preparing code so far, in instructions.
  std::uint64_t work() const { return work_; }

private:
  struct Owner {
    const llvm::Function *function;
    std::uint64_t bytes;
  };
  using Owners = std::map<std::uint32_t, Owner, std::greater<>>; // by the first byte

  static const llvm::Function *ownerOf(const Owners &owners, std::uint32_t byte);

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  std::optional<llvm::TargetLibraryInfoImpl> libraryFacts_;
  std::optional<llvm::TargetLibraryInfo> library_;
  bool tracksReads_;
  Owners ofCounters_;
  Owners ofSwitches_;
  std::map<const llvm::Function *, std::optional<Body>> bodies_;
  std::map<const Body *, Ranges> ranges_;
  llvm::DenseMap<const llvm::Function *, bool> mayWrite_;
  std::uint64_t work_ = 0;
};

} // namespace allele::solve

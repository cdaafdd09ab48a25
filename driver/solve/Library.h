// The functions of the C and C++ runtimes that the solver knows. A proof needs only the allocator's.
#pragma once

#include "driver/solve/World.h"

namespace allele::solve {

class Library {
public:
  /// What a call did, for the claims about memory.
  struct Effect {
    std::optional<Term> result;
    std::optional<Term> allocated; // the result, if it is not null
    std::optional<Term> released;
  };

  explicit Library(World &world) : world_(world), terms_(world.terms), memory_(world.memory) {}

  /// Nothing if it does not know the function. Each argument is one scalar.
  std::optional<Effect> call(const Path *path, const llvm::Function &callee, llvm::ArrayRef<Term> arguments);

private:
  /// At one offset: whether the scan ends there, and with what.
  using Look = llvm::function_ref<std::pair<Term, Term>(const Term &offset)>;

  Effect allocate(const Term &size, bool mayFail);
  std::optional<Term> readText(const Path *path, llvm::LibFunc function, llvm::ArrayRef<Term> arguments);
  Term scan(Look look);
  Term lengthOf(const Path *path, const Term &text);
  Term characterClasses(llvm::LLVMContext &context);

  World &world_;
  Terms &terms_;
  Memory &memory_;
};

} // namespace allele::solve

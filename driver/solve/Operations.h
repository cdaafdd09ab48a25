// What the instructions that only compute give. Anything that is not modelled may give any value.
#pragma once

#include "driver/solve/Memory.h"

namespace llvm {
class IntrinsicInst;
class TargetLibraryInfo;
} // namespace llvm

namespace allele::solve {

/// An LLVM value: a term for each scalar in it. A vector is one scalar.
using Parts = llvm::SmallVector<Term, 1>;

class Operations {
public:
  Operations(Terms &terms, Memory &memory, const llvm::DataLayout &layout,
             const llvm::TargetLibraryInfo &library)
      : terms_(terms), memory_(memory), layout_(layout), library_(library) {}

  /// `operands` are parallel to the instruction's, or to a call's arguments.
  Parts evaluate(const llvm::Instruction &instruction, llvm::ArrayRef<Parts> operands);
  /// Nothing unless all operands are known numbers, and LLVM can work out the result.
  std::optional<Term> fold(const llvm::Instruction &instruction, llvm::ArrayRef<Parts> operands);
  Parts fresh(llvm::Type *type);
  std::size_t partCountOf(llvm::Type *type) const;
  Parts valueOf(const llvm::Constant &constant);

  Parts load(const Path *path, const Term &pointer, llvm::Type *type);
  void store(const Path *path, const Term &pointer, llvm::Type *type, const Parts &value);

private:
  std::optional<Term> scalar(const llvm::Instruction &instruction, llvm::ArrayRef<Parts> operands);
  std::optional<Term> ofIntegers(const llvm::IntrinsicInst &call, llvm::ArrayRef<Term> operands);
  std::optional<Term> ofReals(const llvm::Instruction &instruction, llvm::ArrayRef<Term> operands);
  Term addressOf(const llvm::Instruction &element, llvm::ArrayRef<Parts> operands);
  Parts withOverflow(const llvm::Instruction &call, const Term &lhs, const Term &rhs);
  unsigned widthOf(llvm::Type *type) const;

  Terms &terms_;
  Memory &memory_;
  const llvm::DataLayout &layout_;
  const llvm::TargetLibraryInfo &library_;
};

} // namespace allele::solve

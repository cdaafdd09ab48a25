// Finds the operands whose distance decides a condition or a safety check.
#pragma once

#include "runtime/model/Code.h"

#include <optional>

namespace llvm {
class BasicBlock;
class BranchInst;
class CallInst;
class CmpInst;
class Instruction;
class SwitchInst;
class Value;
class WithOverflowInst;
} // namespace llvm

namespace allele::analysis {

struct Comparison {
  model::Site site;
  /// In their own types. Both are null at a Carried site and for an overflow, and `rhs` is null at a Switch.
  llvm::Value *lhs = nullptr;
  llvm::Value *rhs = nullptr;
  llvm::WithOverflowInst *overflow = nullptr;
  /// The instruction that compares; for a check, the condition under which it passes.
  llvm::Value *origin = nullptr;
};

/// Looks through `!`, widening, __builtin_expect and `!= 0`, for the boolean underneath.
llvm::Value *stripNegations(llvm::Value *condition, bool &isNegated);

/// Nothing if there is no distance to measure, or if it would depend on addresses.
std::optional<Comparison> describeCondition(llvm::Value *condition);
Comparison describeSwitch(llvm::SwitchInst &dispatch);
/// Nothing unless the branch is a check of overflow, division, index or shift that input could fail.
std::optional<Comparison> describeCheck(llvm::BranchInst &branch);

/// The llvm.ubsantrap that the block consists of, or null.
llvm::CallInst *trapOf(llvm::BasicBlock &block);
AlleleCheck checkOf(const llvm::CallInst &trap);
bool isPartOfCheck(const llvm::Instruction &instruction);
/// A check for null and alignment may also require that the object is large enough: that term, whose left
/// operand is llvm.objectsize, or null.
llvm::CmpInst *objectSizeTermOf(const llvm::CallInst &trap);

} // namespace allele::analysis

#include "passes/analysis/Comparison.h"

#include "passes/analysis/Symbols.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allele::analysis {
namespace {

using model::SiteKind;

/// Their interceptors leave the distance from a match in __allele_carried.
constexpr StringLiteral kStringFunctions[] = {"strcmp",     "strncmp",     "memcmp", "bcmp",
                                              "strcasecmp", "strncasecmp", "strstr", "strchr",
                                              "strrchr",    "memchr",      "memmem", "strcasestr"};
/// These end in one of the above.
constexpr StringLiteral kStringMethods[] = {"compare", "find"};

/// The handlers' numbers in Clang's SanitizerHandler.h, which is not installed.
constexpr std::pair<std::uint64_t, AlleleCheck> kHandlers[] = {
    {0, AlleleCheckSignedOverflow},  {1, AlleleCheckUnreachable},      {3, AlleleCheckDivision},
    {5, AlleleCheckFloatCast},       {10, AlleleCheckInvalidValue},    {11, AlleleCheckUnreachable},
    {12, AlleleCheckSignedOverflow}, {13, AlleleCheckSignedOverflow},  {16, AlleleCheckNullArgument},
    {18, AlleleCheckIndex},          {19, AlleleCheckPointerOverflow}, {20, AlleleCheckShift},
    {21, AlleleCheckSignedOverflow}, {22, AlleleCheckPointerUse},      {23, AlleleCheckPointerUse},
};

Value *stripWidening(Value *value) {
  while (true) {
    Value *inner = nullptr;
    if (!match(value, m_ZExtOrSExt(m_Value(inner))) &&
        !match(value, m_Intrinsic<Intrinsic::expect>(m_Value(inner))) &&
        !match(value, m_Intrinsic<Intrinsic::expect_with_probability>(m_Value(inner))))
      return value;
    value = inner;
  }
}

bool isStringResult(Value *value) {
  const auto *call = dyn_cast<CallBase>(stripWidening(value));
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee)
    return false;
  const StringRef symbol = callee->getName();
  if (is_contained(kStringFunctions, symbol))
    return true;
  return isInStandardNamespace(symbol) && symbol.contains("char_traits") &&
         (symbol.contains("basic_string") || symbol.starts_with("_ZNSt11char_traits")) &&
         is_contained(kStringMethods, baseName(symbol));
}

bool isAddress(Value *value) {
  if (isa<PtrToIntOperator>(value))
    return true;
  // The difference of two addresses is a length.
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && isa<BinaryOperator, CastInst>(operation) &&
         operation->getOpcode() != Instruction::Sub && any_of(operation->operands(), isAddress);
}

std::uint8_t widthOf(ArrayRef<Value *> operands) {
  constexpr std::uint64_t kWidest = 8;
  std::uint64_t bits = 8;
  for (Value *operand : operands)
    if (!isa<Constant>(operand)) {
      const auto *extension = dyn_cast<FPExtInst>(operand);
      const Value *narrow = extension ? extension->getOperand(0) : stripWidening(operand);
      bits = std::max<std::uint64_t>(bits, narrow->getType()->getScalarSizeInBits());
    }
  return std::min(PowerOf2Ceil(bits) / 8, kWidest);
}

Comparison compared(SiteKind kind, CmpInst &compare) {
  Value *lhs = compare.getOperand(0);
  Value *rhs = compare.getOperand(1);
  const std::uint8_t width = lhs->getType()->isPointerTy() ? sizeof(void *) : widthOf({lhs, rhs});
  return {{.kind = kind, .width = width, .isEquality = compare.isEquality()}, lhs, rhs, nullptr, &compare};
}

Comparison carried(Value *origin) {
  return {.site = {.kind = SiteKind::Carried, .width = sizeof(std::uint64_t), .isEquality = true},
          .origin = origin};
}

std::optional<Comparison> describeComparison(CmpInst &compare) {
  Value *lhs = compare.getOperand(0);
  Value *rhs = compare.getOperand(1);
  if (isa<FCmpInst>(compare))
    return compared(SiteKind::Floating, compare);
  if ((isStringResult(lhs) && isa<Constant>(rhs)) || (isStringResult(rhs) && isa<Constant>(lhs)))
    return carried(&compare);
  if (lhs->getType()->isPointerTy()) {
    if (compare.isEquality() || isa<ConstantPointerNull>(lhs) || isa<ConstantPointerNull>(rhs))
      return std::nullopt;
    return compared(SiteKind::Signed, compare);
  }
  if (isAddress(lhs) || isAddress(rhs))
    return std::nullopt;
  const bool isUnsigned =
      compare.isEquality() ? isa<ZExtInst>(lhs) || isa<ZExtInst>(rhs) : compare.isUnsigned();
  return compared(isUnsigned ? SiteKind::Unsigned : SiteKind::Signed, compare);
}

/// The first of the terms, all of which must hold for a check to pass, that fits the pattern.
template <class Pattern>
Value *findTerm(Value *condition, const Pattern &pattern) {
  Value *left = nullptr;
  Value *right = nullptr;
  if (!match(condition, m_And(m_Value(left), m_Value(right))))
    return match(condition, pattern) ? condition : nullptr;
  Value *term = findTerm(left, pattern);
  return term ? term : findTerm(right, pattern);
}

std::optional<Comparison> describeOverflow(Value *passes) {
  Value *pair = nullptr;
  if (!match(passes, m_Not(m_ExtractValue<1>(m_Value(pair)))))
    return std::nullopt;
  auto *operation = dyn_cast<WithOverflowInst>(pair);
  if (!operation || !operation->isSigned() || operation->getLHS()->getType()->getScalarSizeInBits() > 64)
    return std::nullopt;
  const auto width = static_cast<std::uint8_t>(operation->getLHS()->getType()->getScalarSizeInBits() / 8);
  return Comparison{.site = {.width = width}, .overflow = operation};
}

std::optional<Comparison> describeBound(Value *passes, ArrayRef<CmpInst::Predicate> predicates) {
  for (const CmpInst::Predicate predicate : predicates)
    if (Value *term = findTerm(passes, m_SpecificICmp(predicate, m_Value(), m_Value())))
      return compared(SiteKind::Signed, *cast<CmpInst>(term));
  return std::nullopt;
}

} // namespace

Value *stripNegations(Value *condition, bool &isNegated) {
  while (true) {
    Value *inner = nullptr;
    CmpPredicate predicate;
    if (match(condition, m_Not(m_Value(inner)))) {
      isNegated = !isNegated;
    } else if (match(condition, m_ICmp(predicate, m_Value(inner), m_Zero())) &&
               ICmpInst::isEquality(predicate) && stripWidening(inner)->getType()->isIntegerTy(1)) {
      isNegated ^= predicate == ICmpInst::ICMP_EQ;
    } else {
      return condition;
    }
    condition = stripWidening(inner);
  }
}

std::optional<Comparison> describeCondition(Value *condition) {
  if (!condition->getType()->isIntegerTy(1))
    return std::nullopt;
  bool isNegated = false;
  condition = stripNegations(condition, isNegated);
  if (auto *compare = dyn_cast<CmpInst>(condition))
    return describeComparison(*compare);
  if (isa<CallBase, TruncInst, LoadInst, PHINode>(condition) && !isa<IntrinsicInst>(condition))
    return carried(condition);
  return std::nullopt;
}

Comparison describeSwitch(SwitchInst &dispatch) {
  Value *value = dispatch.getCondition();
  return {.site = {.kind = SiteKind::Switch, .width = widthOf(value), .isEquality = true},
          .lhs = value,
          .origin = &dispatch};
}

std::optional<Comparison> describeCheck(BranchInst &branch) {
  const CallInst *trap = branch.isConditional() ? trapOf(*branch.getSuccessor(1)) : nullptr;
  if (!trap)
    return std::nullopt;
  Value *passes = branch.getCondition();
  const AlleleCheck check = checkOf(*trap);
  std::optional<Comparison> comparison;
  if (check == AlleleCheckSignedOverflow)
    comparison = describeOverflow(passes);
  else if (check == AlleleCheckDivision)
    comparison = describeBound(passes, ICmpInst::ICMP_NE);
  else if (check == AlleleCheckIndex || check == AlleleCheckShift)
    comparison = describeBound(passes, {ICmpInst::ICMP_ULT, ICmpInst::ICMP_ULE});
  if (comparison) {
    comparison->site.check = check;
    comparison->origin = passes;
  }
  return comparison;
}

CallInst *trapOf(BasicBlock &block) {
  return match(&block.front(), m_Intrinsic<Intrinsic::ubsantrap>()) ? cast<CallInst>(&block.front())
                                                                    : nullptr;
}

AlleleCheck checkOf(const CallInst &trap) {
  for (const auto &[handler, check] : kHandlers)
    if (cast<ConstantInt>(trap.getArgOperand(0))->equalsInt(handler))
      return check;
  return AlleleCheckOther;
}

bool isPartOfCheck(const Instruction &instruction) {
  return instruction.hasMetadata(LLVMContext::MD_nosanitize);
}

CmpInst *objectSizeTermOf(const CallInst &trap) {
  const BasicBlock *tester = trap.getParent()->getSinglePredecessor();
  const auto *branch = tester ? dyn_cast<BranchInst>(tester->getTerminator()) : nullptr;
  if (!branch || !branch->isConditional())
    return nullptr;
  return cast_or_null<CmpInst>(
      findTerm(branch->getCondition(), m_ICmp(m_Intrinsic<Intrinsic::objectsize>(), m_Value())));
}

} // namespace allele::analysis

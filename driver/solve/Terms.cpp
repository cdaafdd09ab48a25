#include "driver/solve/Terms.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>

#include <stdexcept>

using namespace llvm;

namespace allele::solve {
namespace {

constexpr unsigned kMostNumbersInChoice = 24;

struct Operator {
  decltype(&Z3_mk_bvadd) make;
  APInt (*fold)(const APInt &, const APInt &);
};

Operator operatorOf(Terms::Opcode opcode) {
  using Number = const APInt &;
  switch (opcode) {
  case Instruction::Add:
    return {Z3_mk_bvadd, [](Number lhs, Number rhs) { return lhs + rhs; }};
  case Instruction::Sub:
    return {Z3_mk_bvsub, [](Number lhs, Number rhs) { return lhs - rhs; }};
  case Instruction::Mul:
    return {Z3_mk_bvmul, [](Number lhs, Number rhs) { return lhs * rhs; }};
  case Instruction::UDiv:
    return {Z3_mk_bvudiv, [](Number lhs, Number rhs) { return lhs.udiv(rhs); }};
  case Instruction::SDiv:
    return {Z3_mk_bvsdiv, [](Number lhs, Number rhs) { return lhs.sdiv(rhs); }};
  case Instruction::URem:
    return {Z3_mk_bvurem, [](Number lhs, Number rhs) { return lhs.urem(rhs); }};
  case Instruction::SRem:
    return {Z3_mk_bvsrem, [](Number lhs, Number rhs) { return lhs.srem(rhs); }};
  case Instruction::Shl:
    return {Z3_mk_bvshl, [](Number lhs, Number rhs) { return lhs.shl(rhs); }};
  case Instruction::LShr:
    return {Z3_mk_bvlshr, [](Number lhs, Number rhs) { return lhs.lshr(rhs); }};
  case Instruction::AShr:
    return {Z3_mk_bvashr, [](Number lhs, Number rhs) { return lhs.ashr(rhs); }};
  case Instruction::And:
    return {Z3_mk_bvand, [](Number lhs, Number rhs) { return lhs & rhs; }};
  case Instruction::Or:
    return {Z3_mk_bvor, [](Number lhs, Number rhs) { return lhs | rhs; }};
  default:
    return {Z3_mk_bvxor, [](Number lhs, Number rhs) { return lhs ^ rhs; }};
  }
}

/// In the order of LLVM's predicates, from ICMP_EQ; ICMP_NE has the entry of its opposite.
constexpr std::array kComparisons = {Z3_mk_eq,    Z3_mk_eq,    Z3_mk_bvugt, Z3_mk_bvuge, Z3_mk_bvult,
                                     Z3_mk_bvule, Z3_mk_bvsgt, Z3_mk_bvsge, Z3_mk_bvslt, Z3_mk_bvsle};

} // namespace

Terms::Terms() : context_(Z3_mk_context(nullptr)) {
  Z3_set_error_handler(context_, [](Z3_context context, Z3_error_code code) {
    throw std::runtime_error(Z3_get_error_msg(context, code));
  });
}

Terms::~Terms() {
  Z3_del_context(context_);
}

Z3_ast Terms::asTruth(const Term &term) {
  return term.formula ? term.formula : term.isTrue() ? Z3_mk_true(context_) : Z3_mk_false(context_);
}

Z3_ast Terms::asBits(const Term &term) {
  if (term.formula)
    return term.width() == 1
               ? Z3_mk_ite(context_, term.formula, asBits(Term::truth(true)), asBits(Term::truth(false)))
               : term.formula;
  Z3_sort sort = Z3_mk_bv_sort(context_, term.width());
  return term.value.isIntN(64) ? Z3_mk_unsigned_int64(context_, term.value.getZExtValue(), sort)
                               : Z3_mk_numeral(context_, toString(term.value, 10, false).c_str(), sort);
}

Term Terms::fromTruth(Z3_ast formula) {
  ++count_;
  return {APInt(1, 0), formula};
}

Term Terms::fromBits(Z3_ast formula, unsigned width) {
  ++count_;
  return {APInt(width, 0), width == 1 ? Z3_mk_eq(context_, formula, asBits(Term::truth(true))) : formula};
}

Term Terms::fresh(unsigned width) {
  Z3_symbol name = Z3_mk_int_symbol(context_, symbols_++);
  return width == 1 ? fromTruth(Z3_mk_const(context_, name, Z3_mk_bool_sort(context_)))
                    : fromBits(Z3_mk_const(context_, name, Z3_mk_bv_sort(context_, width)), width);
}

Term Terms::negate(const Term &truth) {
  if (truth.isKnown())
    return Term::truth(truth.isFalse());
  Z3_app application = Z3_to_app(context_, truth.formula);
  const bool isNegation = Z3_get_decl_kind(context_, Z3_get_app_decl(context_, application)) == Z3_OP_NOT;
  return fromTruth(isNegation ? Z3_get_app_arg(context_, application, 0)
                              : Z3_mk_not(context_, truth.formula));
}

Term Terms::connect(Opcode opcode, const Term &lhs, const Term &rhs) {
  const std::array operands = {asTruth(lhs), asTruth(rhs)};
  if (opcode == Instruction::Xor)
    return rhs.isTrue() ? negate(lhs) : fromTruth(Z3_mk_xor(context_, operands[0], operands[1]));
  return fromTruth((opcode == Instruction::And ? Z3_mk_and : Z3_mk_or)(context_, 2, operands.data()));
}

unsigned Terms::numbersIn(const Term &term) const {
  const auto found = choices_.find(term.formula);
  return term.isKnown() ? 1 : found == choices_.end() ? kMostNumbersInChoice : found->second.numbers;
}

std::optional<Term> Terms::forEachNumber(const Term &term, function_ref<Term(const Term &)> operation) {
  const auto found = choices_.find(term.formula);
  if (found == choices_.end())
    return std::nullopt;
  const Choice &choice = found->second;
  const Term ifTrue = operation(choice.ifTrue);
  return choose(choice.condition, ifTrue, operation(choice.ifFalse));
}

Term Terms::binary(Opcode opcode, const Term &lhs, const Term &rhs) {
  if (lhs.isKnown() && !rhs.isKnown() && Instruction::isCommutative(opcode))
    return binary(opcode, rhs, lhs);
  const unsigned width = lhs.width();
  const Term isDefined = Instruction::isShift(opcode) ? isBelow(rhs, Term::of(width, width))
                         : Instruction::isIntDivRem(opcode)
                             ? compare(CmpInst::ICMP_NE, rhs, Term::of(width, 0))
                             : Term::truth(true);
  if (isDefined.isFalse())
    return fresh(width);
  const Operator operation = operatorOf(opcode);
  if (lhs.isKnown() && rhs.isKnown())
    return {operation.fold(lhs.value, rhs.value)};
  if (rhs.isFalse())
    return opcode == Instruction::And || opcode == Instruction::Mul ? Term{rhs.value}
                                                                    : Term{lhs.value, lhs.formula};
  if (rhs.isKnown() && rhs.value.isAllOnes() && (opcode == Instruction::And || opcode == Instruction::Or))
    return opcode == Instruction::Or ? Term{rhs.value} : Term{lhs.value, lhs.formula};
  if (opcode == Instruction::Sub && lhs.hasSameBits(rhs))
    return Term::of(width, 0);
  if (rhs.isKnown())
    if (std::optional<Term> each =
            forEachNumber(lhs, [&](const Term &part) { return binary(opcode, part, rhs); }))
      return *each;
  if (width == 1 && Instruction::isBitwiseLogicOp(opcode))
    return connect(opcode, lhs, rhs);
  const Term result = fromBits(operation.make(context_, asBits(lhs), asBits(rhs)), width);
  return isDefined.isTrue() ? result : choose(isDefined, result, fresh(width));
}

Term Terms::compare(Predicate predicate, const Term &lhs, const Term &rhs) {
  if (lhs.isKnown() && rhs.isKnown())
    return Term::truth(ICmpInst::compare(lhs.value, rhs.value, predicate));
  if (lhs.hasSameBits(rhs))
    return Term::truth(CmpInst::isTrueWhenEqual(predicate));
  if (lhs.isKnown())
    return compare(CmpInst::getSwappedPredicate(predicate), rhs, lhs);
  if (rhs.isKnown())
    if (std::optional<Term> each =
            forEachNumber(lhs, [&](const Term &part) { return compare(predicate, part, rhs); }))
      return *each;
  const Term result =
      fromTruth(kComparisons[predicate - CmpInst::ICMP_EQ](context_, asBits(lhs), asBits(rhs)));
  return predicate == CmpInst::ICMP_NE ? negate(result) : result;
}

Term Terms::choose(const Term &condition, const Term &ifTrue, const Term &ifFalse) {
  if (condition.isKnown() || ifTrue.hasSameBits(ifFalse)) {
    const Term &chosen = condition.isFalse() ? ifFalse : ifTrue;
    return {chosen.value, chosen.formula};
  }
  if (ifTrue.width() == 1 && ifFalse.isKnown())
    return ifFalse.isTrue() ? either(negate(condition), ifTrue) : both(condition, ifTrue);
  if (ifTrue.width() == 1 && ifTrue.isKnown())
    return choose(negate(condition), ifFalse, ifTrue);
  if (ifTrue.width() == 1)
    return fromTruth(Z3_mk_ite(context_, condition.formula, asTruth(ifTrue), asTruth(ifFalse)));
  Term result =
      fromBits(Z3_mk_ite(context_, condition.formula, asBits(ifTrue), asBits(ifFalse)), ifTrue.width());
  if (const unsigned numbers = numbersIn(ifTrue) + numbersIn(ifFalse); numbers <= kMostNumbersInChoice)
    choices_.try_emplace(result.formula, condition, Term{ifTrue.value, ifTrue.formula},
                         Term{ifFalse.value, ifFalse.formula}, numbers);
  return result;
}

Term Terms::resize(const Term &term, unsigned width, bool isSigned) {
  if (width <= term.width())
    return slice(term, 0, width);
  if (term.isKnown())
    return {isSigned ? term.value.sext(width) : term.value.zext(width)};
  const auto widened = [&](const Term &part) { return resize(part, width, isSigned); };
  if (term.width() == 1)
    return choose(term, widened(Term::truth(true)), Term::of(width, 0));
  if (std::optional<Term> each = forEachNumber(term, widened))
    return *each;
  return fromBits((isSigned ? Z3_mk_sign_ext : Z3_mk_zero_ext)(context_, width - term.width(), asBits(term)),
                  width);
}

Term Terms::slice(const Term &term, unsigned lowestBit, unsigned width) {
  if (term.isKnown())
    return {term.value.extractBits(width, lowestBit)};
  if (width == term.width())
    return {term.value, term.formula};
  if (std::optional<Term> each =
          forEachNumber(term, [&](const Term &part) { return slice(part, lowestBit, width); }))
    return *each;
  return fromBits(Z3_mk_extract(context_, lowestBit + width - 1, lowestBit, term.formula), width);
}

Term Terms::join(const Term &high, const Term &low) {
  if (high.isKnown() && low.isKnown())
    return {high.value.concat(low.value)};
  return fromBits(Z3_mk_concat(context_, asBits(high), asBits(low)), high.width() + low.width());
}

} // namespace allele::solve

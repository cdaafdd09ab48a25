#include "driver/solve/Reals.h"

#include <llvm/ADT/APFloat.h>

using namespace llvm;

namespace allele::solve {

Reals::Reals(Terms &terms, const Type &type)
    : terms_(terms), context_(terms.context()), width_(type.getScalarSizeInBits()),
      precision_(APFloat::semanticsPrecision(type.getFltSemantics())),
      sort_(Z3_mk_fpa_sort(context_, width_ - precision_, precision_)) {}

Z3_ast Reals::real(const Term &bits) {
  return Z3_mk_fpa_to_fp_bv(context_, terms_.asBits(bits), sort_);
}

Term Reals::bitsOf(Z3_ast real) {
  const Term quietNan = terms_.binary(Instruction::Or, terms_.fresh(width_),
                                      {APInt::getBitsSet(width_, precision_ - 2, width_ - 1)});
  return terms_.choose(terms_.fromTruth(Z3_mk_fpa_is_nan(context_, real)), quietNan,
                       terms_.fromBits(Z3_mk_fpa_to_ieee_bv(context_, real), width_));
}

Term Reals::binary(unsigned opcode, const Term &lhs, const Term &rhs) {
  const auto make = opcode == Instruction::FAdd   ? Z3_mk_fpa_add
                    : opcode == Instruction::FSub ? Z3_mk_fpa_sub
                    : opcode == Instruction::FMul ? Z3_mk_fpa_mul
                                                  : Z3_mk_fpa_div;
  return bitsOf(make(context_, Z3_mk_fpa_rne(context_), real(lhs), real(rhs)));
}

Term Reals::squareRoot(const Term &value) {
  return bitsOf(Z3_mk_fpa_sqrt(context_, Z3_mk_fpa_rne(context_), real(value)));
}

Term Reals::roundToIntegral(const Term &value, decltype(&Z3_mk_fpa_rne) rounding) {
  return bitsOf(Z3_mk_fpa_round_to_integral(context_, rounding(context_), real(value)));
}

/// A predicate has a bit for each of equal, greater, less and unordered.
Term Reals::compare(Terms::Predicate predicate, const Term &lhs, const Term &rhs) {
  const bool acceptsNan = (predicate & CmpInst::FCMP_UNO) != 0;
  const unsigned ordered = acceptsNan ? CmpInst::getInversePredicate(predicate) : predicate;
  Term holds = Term::truth(false);
  for (const auto [bit, make] : enumerate(std::array{Z3_mk_fpa_eq, Z3_mk_fpa_gt, Z3_mk_fpa_lt}))
    if ((ordered >> bit & 1) != 0)
      holds = terms_.either(holds, terms_.fromTruth(make(context_, real(lhs), real(rhs))));
  return acceptsNan ? terms_.negate(holds) : holds;
}

Term Reals::isOfClass(const Term &value, FPClassTest classes) {
  Term holds = Term::truth(false);
  const auto add = [&](decltype(&Z3_mk_fpa_is_nan) isKind, unsigned bit, FPClassTest ifClear,
                       FPClassTest ifSet) {
    const Term isListed = terms_.choose(terms_.slice(value, bit, 1), Term::truth((classes & ifSet) != fcNone),
                                        Term::truth((classes & ifClear) != fcNone));
    holds = terms_.either(holds, terms_.both(terms_.fromTruth(isKind(context_, real(value))), isListed));
  };
  add(Z3_mk_fpa_is_nan, precision_ - 2, fcSNan, fcQNan);
  add(Z3_mk_fpa_is_infinite, width_ - 1, fcPosInf, fcNegInf);
  add(Z3_mk_fpa_is_normal, width_ - 1, fcPosNormal, fcNegNormal);
  add(Z3_mk_fpa_is_subnormal, width_ - 1, fcPosSubnormal, fcNegSubnormal);
  add(Z3_mk_fpa_is_zero, width_ - 1, fcPosZero, fcNegZero);
  return holds;
}

Term Reals::fromReal(Reals &source, const Term &value) {
  return bitsOf(Z3_mk_fpa_to_fp_float(context_, Z3_mk_fpa_rne(context_), source.real(value), sort_));
}

Term Reals::fromInteger(const Term &value, bool isSigned) {
  Z3_ast converted = (isSigned ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned)(
      context_, Z3_mk_fpa_rne(context_),
      terms_.asBits(terms_.resize(value, std::max(value.width(), 32U), isSigned)), sort_);
  return terms_.fromBits(Z3_mk_fpa_to_ieee_bv(context_, converted), width_);
}

/// A shift of the significand is a far smaller circuit than Z3's own conversion, which rounds.
Term Reals::toInteger(const Term &value, unsigned width, bool isSigned) {
  const unsigned wide = width + precision_;
  const unsigned exponentBits = width_ - precision_;
  const Term isNegative = terms_.slice(value, width_ - 1, 1);
  const Term biased = terms_.resize(terms_.slice(value, precision_ - 1, exponentBits), wide);
  const Term bias = Term::of(wide, maxIntN(exponentBits));
  const Term exponent = terms_.subtract(biased, bias);
  const Term significand =
      terms_.resize(terms_.join(Term::truth(true), terms_.slice(value, 0, precision_ - 1)), wide);
  const Term magnitude =
      terms_.slice(terms_.binary(Instruction::Shl, significand, exponent), precision_ - 1, width);
  const Term zero = Term::of(width, 0);
  const Term fits = terms_.both(
      terms_.isBelow(exponent,
                     Term::of(wide, std::min<std::int64_t>(width - isSigned, maxIntN(exponentBits) + 1))),
      isSigned ? Term::truth(true) : terms_.negate(isNegative));
  return terms_.choose(terms_.isBelow(biased, bias), zero,
                       terms_.choose(fits,
                                     terms_.choose(isNegative, terms_.subtract(zero, magnitude), magnitude),
                                     terms_.fresh(width)));
}

} // namespace allele::solve

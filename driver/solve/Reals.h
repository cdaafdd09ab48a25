// IEEE 754 arithmetic on the bits of values, rounding to nearest. A NaN that it makes has any payload.
#pragma once

#include "driver/solve/Terms.h"

#include <llvm/ADT/FloatingPointMode.h>

namespace allele::solve {

class Reals {
public:
  /// The type must be one of IEEE's own formats.
  Reals(Terms &terms, const llvm::Type &type);

  /// Addition, subtraction, multiplication or division.
  Term binary(unsigned opcode, const Term &lhs, const Term &rhs);
  Term squareRoot(const Term &value);
  Term roundToIntegral(const Term &value, decltype(&Z3_mk_fpa_rne) rounding);
  Term compare(Terms::Predicate predicate, const Term &lhs, const Term &rhs);
  Term isOfClass(const Term &value, llvm::FPClassTest classes);

  Term fromReal(Reals &source, const Term &value);
  Term fromInteger(const Term &value, bool isSigned);
  /// Anything if it is out of range.
  Term toInteger(const Term &value, unsigned width, bool isSigned);

private:
  Z3_ast real(const Term &bits);
  Term bitsOf(Z3_ast real);

  Terms &terms_;
  Z3_context context_;
  unsigned width_;
  unsigned precision_; // with the hidden bit
  Z3_sort sort_;
};

} // namespace allele::solve

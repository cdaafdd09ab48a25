// A mutant as the front end sees it, and how the pass is to find its place in the IR.
#pragma once

#include "runtime/model/Mutant.h"

#include <vector>

namespace allele::analysis {

enum class Change : std::uint8_t {
  Operator, // the binary operator at the anchor becomes its partner
  Step,     // ++ becomes --, or the reverse
  Unary,    // - or ~ is left out
  Constant, // `operand` of what is at the anchor, which is `from`, becomes `to`
  Negation, // of the one condition
  Logical,  // && becomes ||, or the reverse
  Call,
  Store,
};

/// What a constant is an operand of.
enum class Holder : std::uint8_t { Arithmetic, Comparison, StoreOrReturn };

struct MutantDraft {
  std::string file;
  model::Mutant mutant;
  Change change = Change::Operator;
  /// The debug location that Clang gives its instruction.
  model::Position anchor;
  Holder holder = Holder::Arithmetic;
  std::uint8_t operand = 0;
  std::int64_t from = 0;
  std::int64_t to = 0;
  // Logical: the conditions on whose false and true sides the left operand is decided, and the right
  // operand's last.
  std::array<std::vector<model::Span>, 2> exits;
  model::Span condition;
  bool isAnd = false;
};

std::string encode(const std::vector<MutantDraft> &drafts);
std::vector<MutantDraft> decodeDrafts(std::string_view bytes);

} // namespace allele::analysis

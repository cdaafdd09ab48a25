// A small change to the source, which the instrumented code can make at run time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace allele::model {

enum class MutantKind : std::uint8_t {
  Relational,
  Arithmetic,
  Logical,
  Bitwise,
  Constant,
  Negation,
  RemovedCall,
  RemovedStore,
};
/// In the order of the enumeration.
constexpr std::array<std::string_view, 8> kMutantKindNames = {"relational",   "arithmetic",   "logical",
                                                              "bitwise",      "constant",     "negation",
                                                              "removed-call", "removed-store"};

/// Both count from 1. A column counts bytes, but not a byte order mark.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Position &) const = default;
};

struct Span {
  Position begin;
  Position end; // just past it

  bool contains(const Span &other) const { return begin <= other.begin && other.end <= end; }
  auto operator<=>(const Span &) const = default;
};

struct Mutant {
  MutantKind kind = MutantKind::Relational;
  Span span; // in its function's file
  std::string original;
  std::string replacement;
  std::uint32_t outcome = 0;         // one of its function's that leads to it
  std::optional<std::uint32_t> site; // if it changes a comparison
};

/// The same in every copy of the function, and in every build of the same text at the same path. It is even.
std::uint64_t idOf(const std::string &file, const Mutant &mutant);

/// "`<` is not `<=`", on one line, and shortened.
std::string describe(const Mutant &mutant);
/// "`<=` for `<`", likewise.
std::string describeEdit(const Mutant &mutant);

void serialize(auto &archive, Span &span) {
  archive(span.begin.line, span.begin.column, span.end.line, span.end.column);
}

void serialize(auto &archive, Mutant &mutant) {
  archive(mutant.kind, mutant.span, mutant.original, mutant.replacement, mutant.outcome, mutant.site);
}

} // namespace allele::model

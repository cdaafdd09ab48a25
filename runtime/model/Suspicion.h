// A static analyser's finding, as a goal: make this line fail in this way.
#pragma once

#include "runtime/abi/Abi.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace allele::model {

enum class FailureClass : std::uint8_t {
  Abort,
  Null,
  Bounds,
  Lifetime,
  Arithmetic,
  Leak,
  Uninitialised,
  Other
};
/// In the order of the enumeration.
constexpr std::array<std::string_view, 8> kFailureClassNames = {
    "abort", "null dereference",  "out of bounds", "use after free", "illegal arithmetic",
    "leak",  "uninitialised use", "other"};

struct SourceLine {
  std::string file; // absolute and normalised
  std::uint32_t line = 0;

  auto operator<=>(const SourceLine &) const = default;
};

struct Suspicion {
  /// Other stands for any failure of memory or arithmetic.
  FailureClass group = FailureClass::Other;
  /// For arithmetic, the one check that the finding is about; Other for any.
  AlleleCheck check = AlleleCheckOther;
  SourceLine place;
  /// The steps by which the analyser came there, in order.
  std::vector<SourceLine> path;
  /// The pointers that the code itself tests for null on that path, so that a caller may pass null for them.
  std::vector<std::string> nullable;

  bool operator==(const Suspicion &) const = default;
};

std::string toJson(const std::vector<Suspicion> &suspicions);
std::vector<Suspicion> suspicionsFromJson(std::string_view text);

} // namespace allele::model

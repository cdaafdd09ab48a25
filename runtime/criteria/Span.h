// The space that some vectors of counts span, and a test of constant cost per entry for lying in it.
#pragma once

#include <cstdint>
#include <vector>

namespace allele::criteria {

/// It works modulo a prime of 31 bits. A vector that it calls independent is; one that it does not, almost
/// surely is not.
class Span {
public:
  static constexpr std::uint64_t kPrime = (1U << 31) - 1;

  explicit Span(std::size_t dimension);

  /// A random linear form that vanishes on the span: a vector lies outside if its weights, each taken as
  /// often as its count says, do not add up to a multiple of kPrime.
  const std::vector<std::uint32_t> &weights() const { return weights_; }
  std::size_t rank() const { return rows_.size(); }
  /// False if it lies in the span already.
  bool add(std::vector<std::uint32_t> counts);

private:
  struct Row {
    std::size_t pivot;
    std::vector<std::uint32_t> entries;
  };

  std::vector<Row> rows_; // in reduced echelon form
  std::vector<std::uint32_t> weights_;
};

} // namespace allele::criteria

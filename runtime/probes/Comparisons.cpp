#include "runtime/probes/Comparisons.h"

#include "runtime/abi/Abi.h"

#include <algorithm>
#include <cstdlib>

uint64_t __allele_carried[2];

namespace allele::probes {
namespace {

BytesListener currentListener = nullptr;

/// Distances are measured over this many bytes, so that a comparison never costs much more than it did.
constexpr std::size_t kWindow = 64;
constexpr std::uint64_t kPerByte = 256;

/// Falls as the common prefix grows, and then as the first differing byte gets closer.
std::uint64_t distanceFromEqual(std::string_view lhs, std::string_view rhs) {
  lhs = lhs.substr(0, kWindow);
  rhs = rhs.substr(0, kWindow);
  const auto [left, right] = std::ranges::mismatch(lhs, rhs);
  if (left == lhs.end() && right == rhs.end())
    return 0;
  const int leftByte = left == lhs.end() ? 0 : static_cast<unsigned char>(*left);
  const int rightByte = right == rhs.end() ? 0 : static_cast<unsigned char>(*right);
  return (kWindow - (left - lhs.begin())) * kPerByte + std::abs(leftByte - rightByte);
}

} // namespace

void noteBytesComparison(BytesRelation relation, const void *lhs, std::size_t lhsSize, const void *rhs,
                         std::size_t rhsSize) {
  const std::string_view left(static_cast<const char *>(lhs), lhsSize);
  const std::string_view right(static_cast<const char *>(rhs), rhsSize);
  // For a search, a match at the start is as good as any, and much cheaper to measure.
  __allele_carried[0] =
      distanceFromEqual(relation == BytesRelation::Equal ? left : left.substr(0, rhsSize), right);
  __allele_carried[1] = 0;
  if (currentListener)
    currentListener(relation, left, right);
}

void listenToBytesComparisons(BytesListener listener) {
  currentListener = listener;
}

} // namespace allele::probes

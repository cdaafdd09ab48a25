// Receives the operands of the subject's comparisons, and hands them to whoever is running the test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace allele::probes {

enum class BytesRelation : std::uint8_t {
  Equal,    // strcmp, memcmp and their kin
  Contains, // strstr, strchr, memchr: `rhs` is sought in `lhs`
};

/// For interceptors. The sizes leave out terminators. Sets __allele_carried to the distance from a match.
void noteBytesComparison(BytesRelation relation, const void *lhs, std::size_t lhsSize, const void *rhs,
                         std::size_t rhsSize);

/// While set, hears of every such comparison. It runs inside the subject's call.
using BytesListener = void (*)(BytesRelation relation, std::string_view lhs, std::string_view rhs);
void listenToBytesComparisons(BytesListener listener);

} // namespace allele::probes

// Receives the operands of the subject's comparisons: branch distances, and a trace for the mutator.
#pragma once

#include <cstddef>
#include <cstdint>

namespace allele::probes {

enum class BytesRelation : std::uint8_t {
  Equal,    // strcmp, memcmp and their kin
  Contains, // strstr, strchr, memchr: `rhs` is sought in `lhs`
};

/// For interceptors. The sizes leave out terminators. Sets __allele_carried to the distance from a match.
void noteBytesComparison(BytesRelation relation, const void *lhs, std::size_t lhsSize, const void *rhs,
                         std::size_t rhsSize);

} // namespace allele::probes

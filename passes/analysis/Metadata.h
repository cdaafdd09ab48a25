// What the IR has lost, the front end leaves in named metadata. Each operand is a node of one string.
#pragma once

namespace allele::analysis {

/// An encoded model::Code without functions or imports. A Method's key in its graph is its symbol,
/// and so is that of the Parameters and the Result that it Declares, in order.
constexpr const char *kDeclarationsMetadata = "allele.declarations";
/// Encoded MutantDrafts.
constexpr const char *kMutantsMetadata = "allele.mutants";
/// Present if the unit is for a test program of the user's, and not for a generator.
constexpr const char *kTracingMetadata = "allele.tracing";
/// The symbols of the functions that are marked no_sanitize("address").
constexpr const char *kUncheckedMetadata = "allele.unchecked";

} // namespace allele::analysis

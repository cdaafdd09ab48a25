#include "runtime/probes/Comparisons.h"

namespace allele::probes {

void noteBytesComparison(BytesRelation, const void *, std::size_t, const void *, std::size_t) {}

} // namespace allele::probes

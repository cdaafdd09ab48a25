#pragma once

#include <llvm/ProfileData/Coverage/CoverageMapping.h>
#include <llvm/Support/FormatVariadic.h>

namespace allele::analysis {

/// As in model::Outcome::region. The driver finds llvm-cov's counts by it.
inline std::string nameOf(const llvm::coverage::CounterMappingRegion &region) {
  return llvm::formatv("{0}:{1}:{2}-{3}:{4}", region.FileID, region.LineStart, region.ColumnStart,
                       region.LineEnd, region.ColumnEnd);
}

} // namespace allele::analysis

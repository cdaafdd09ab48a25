// Memory as the static constructors left it, and the way back to that.
#pragma once

#include "runtime/probes/Run.h"

#include <span>

namespace allele::probes {

/// A large region is write-protected, and only the pages that runs have written to are copied from then on.
void rememberMemory(std::span<std::byte> region);
void restoreMemory();
bool hasMemoryChanged();

/// Lifts that protection from a range, and says whether there was any. For the fault handler, and for ranges
/// that the kernel is about to write to.
bool admitWrites(Range range);

} // namespace allele::probes

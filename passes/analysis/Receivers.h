// For the `object` criterion: where a function shows which class of object it has met.
#pragma once

#include "passes/analysis/TiedFunction.h"

#include <span>

namespace allele::analysis {

/// Adds a probe of `this`, and one of the receiver of each virtual call.
void addReceivers(const TiedFunction &function, std::span<const model::VirtualCall> calls, Plan &plan);

} // namespace allele::analysis

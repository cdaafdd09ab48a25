// Where the subject is. Frames of this library and of shared libraries are left out.
#pragma once

#include "runtime/probes/Run.h"

namespace allele::probes {

/// Must come before the rest.
void findExecutable();
/// Whether one readable segment of the executable holds all of this.
bool isInExecutable(Range range);

Stack stackOfCaller();
Stack stackAtFault(const ucontext_t &fault);

} // namespace allele::probes

// The code in support/, which a suite gets as far as it needs it.
#pragma once

#include "runtime/writer/Project.h"

namespace allele::writer {

constexpr const char *kAllocationSupport = "support/allocation.c";

/// Notes what one of the executable's sources needs, and adds the support files for that to the project.
void addSupport(Project &project, Executable &executable, const Requirements &needs, bool isReproducer);

} // namespace allele::writer

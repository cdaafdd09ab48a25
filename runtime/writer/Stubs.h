// Definitions for what the subject uses and does not define.
#pragma once

#include "runtime/writer/Preamble.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

/// Holds a trap for each symbol that has no stub.
constexpr const char *kTraps = "stubs/undefined.c";

void addStubs(Project &project, const Subject &subject);

} // namespace allele::writer

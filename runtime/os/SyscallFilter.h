// The seccomp half of the sandbox: an allow-list of system calls. The rest fail with EPERM.
#pragma once

#include "runtime/os/Sandbox.h"

namespace allele::os {

/// What this kernel's Landlock confines, so that the filter need not refuse it outright.
struct LandlockCoverage {
  bool truncation = false;
  bool signals = false;
};

void installSyscallFilter(SandboxProfile profile, LandlockCoverage coverage);

} // namespace allele::os

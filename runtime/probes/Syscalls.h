// Sees what the subject asks of the kernel, whichever library function it used.
//
// Syscall User Dispatch turns each system call into a SIGSYS while ThreadState::isSubject is set. The handler
// answers it, makes it on the subject's behalf, or ends the run.
#pragma once

#include "runtime/probes/Kernel.h"

#include <optional>

namespace allele::probes {

/// For the calling thread. Throws std::system_error on a kernel older than 5.11.
void monitorSyscalls();

/// Answers as libc would, with -1 and errno for a failure. It spares an interceptor the signal, which costs
/// microseconds.
long callDirectly(long call, const Arguments &arguments);

/// The answer to a call about paths or descriptors; nothing if it is of another kind.
std::optional<long> serveFileCall(long call, Arguments arguments);

/// Makes a call that has been admitted. Ends the run if the answer owes something to the sandbox.
long passOn(long call, const Arguments &arguments);

} // namespace allele::probes

// This library's own requests to the kernel and to libc, which the monitor never sees.
#pragma once

#include "runtime/probes/Run.h"

#include <array>
#include <csignal>
#include <dlfcn.h>

namespace allele::probes {

using Arguments = std::array<std::uintptr_t, 6>;

/// Returns the result, or the negated error number. Leaves errno alone.
long askKernel(long call, const Arguments &arguments = {});
/// The only code whose system calls reach the kernel while the subject runs.
Range unmonitoredCode();

/// No signal is blocked while the handler runs, so it can be left by a jump.
void handleSignal(int signal, void (*handler)(int, siginfo_t *, void *));
[[noreturn]] void dieBySignal(int signal);

/// Zeroed, and free until touched. These throw std::system_error.
void mapFixed(Range range, int protection, const char *purpose);
std::byte *mapAnywhere(std::size_t size);
void protect(Range range, int protection);
bool isMapped(Range range);

/// The shared libraries' own version of a function that this library replaces for the whole process.
template <typename Function>
Function *replacedFunction(const char *name) {
  const Pause pause;
  return reinterpret_cast<Function *>(::dlsym(RTLD_NEXT, name));
}

} // namespace allele::probes

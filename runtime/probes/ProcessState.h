// What the subject can change in the process besides memory and files: signal actions, the environment,
// locales.
#pragma once

#include <cstdint>
#include <sys/types.h>

namespace allele::probes {

/// Makes exit() and std::terminate end the run, whoever calls them.
void catchExits();
/// Makes the present state the one that every run starts with.
void keepProcessState();
void restoreProcessState();

/// The kernel's form of struct sigaction.
struct SignalAction {
  void (*handler)(int) = nullptr;
  unsigned long flags = 0;
  void (*restorer)() = nullptr;
  std::uint64_t mask = 0;
};

/// These two answer as the kernel does. The subject's signal actions never reach it; only raise() heeds them.
long exchangeSignalAction(int signal, const SignalAction *action, SignalAction *previous);
long exchangeCreationMask(mode_t mask);

[[noreturn]] void refuseProcess();

} // namespace allele::probes

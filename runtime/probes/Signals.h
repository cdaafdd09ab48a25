// Turns the signals of a crash, or of a stall, into the ending of a run.
#pragma once

#include <ucontext.h>

namespace allele::probes {

void handleCrashes();
/// Starts a timer on the process's own CPU time.
void watchForStalls();
/// For a handler that may end the run: sets ThreadState::interruptedAt.
void noteInterruption(const ucontext_t &context);

/// The stack that the calling thread's signal handlers run on, for as long as this lives.
class SignalStack {
public:
  SignalStack();
  ~SignalStack();
  SignalStack(const SignalStack &) = delete;
  SignalStack &operator=(const SignalStack &) = delete;

private:
  void *memory_;
};

} // namespace allele::probes

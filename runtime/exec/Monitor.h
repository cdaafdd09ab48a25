#pragma once

#include "runtime/exec/Evaluator.h"
#include "runtime/sequence/Binder.h"

namespace allele::exec {

/// Follows each run for the goals that no counter in the code stands for.
class Monitor : public CallListener, public sequence::Binder {
public:
  /// Before a run, outside it. Without an evaluator, it follows nothing: its hooks are not safe for threads.
  virtual void beginRun(const Evaluator *evaluator) = 0;
  /// The code's own counters as they are now, and after them the monitor's. They never move.
  virtual std::span<const std::uint8_t> counters() = 0;
  virtual void endRun(sequence::Execution &execution) = 0;
};

} // namespace allele::exec

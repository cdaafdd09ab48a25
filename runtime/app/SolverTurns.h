// When an island gives way to the solver, and for how long. All is in the units of Execution::cost.
#pragma once

#include "runtime/app/Messages.h"

namespace allele::app {

class SolverTurns {
public:
  /// If the search `isTimed`, what the solver spends is taken from it. With suspicions to settle, the solver
  /// is half of the work, and waits for no plateau.
  SolverTurns(bool isTimed, bool hasSuspicions) : isTimed_(isTimed), hasSuspicions_(hasSuspicions) {}

  /// Nothing unless the search is at a plateau, and has earned the solver some time. Its leads are not set.
  std::optional<Consultation> due(std::uint64_t cost, std::uint64_t lastGain, bool isSearchStalled);
  void note(const Advice &advice);
  /// Whether the solver has had its full say on the stall that began with this gain.
  bool hasAdvisedOn(std::uint64_t lastGain) const { return lastGain == lastGain_ && stallAllowance_ == 0; }

private:
  bool isTimed_;
  bool hasSuspicions_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_ = 0;
  // At the latest consultation.
  std::uint64_t cost_ = 0;
  std::uint64_t lastGain_ = 0;
  std::optional<std::uint64_t> stallAllowance_; // what is left of it; nothing before the stall
  /// It stopped, in a stalled search, only to have a test tried. What that gains is no progress of the
  /// search's.
  bool isInterrupted_ = false;
};

} // namespace allele::app

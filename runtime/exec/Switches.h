// The other end of the mutants' hook.
#pragma once

#include "runtime/sequence/Runner.h"

namespace allele::exec {

/// There is one per process.
class Switches {
public:
  Switches(const model::Program &program, std::span<std::uint8_t> bytes);
  ~Switches();
  Switches(const Switches &) = delete;
  Switches &operator=(const Switches &) = delete;

  /// All others are off.
  void set(std::span<const model::GoalId> mutants, AlleleSwitch position);
  /// Those of the run since the last time of asking. They last until the next run.
  std::span<const sequence::Infection> takeInfections();

  void note(const std::uint8_t *own, std::uint64_t distance);

private:
  const model::Program &program_;
  std::span<std::uint8_t> bytes_;
  std::vector<model::GoalId> set_;
  std::vector<model::GoalId> mutantOfSwitch_;
  /// For each switch, its place in `touched_`, from 1; 0 if this run has not reached it.
  std::vector<std::uint32_t> places_;
  std::vector<sequence::Infection> touched_;
  std::vector<std::size_t> touchedSwitches_;
};

} // namespace allele::exec

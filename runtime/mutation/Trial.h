// One test, and what it does with each mutant on.
#pragma once

#include "runtime/mutation/Inspector.h"
#include "runtime/sequence/Runner.h"

namespace allele::mutation {

/// An observation, by its call's place among the steps and its own among that call's.
using Sighting = std::pair<std::size_t, std::size_t>;

/// How a test fares against a mutant.
struct Effect {
  /// It crashes, leaks, never ends, throws or exits otherwise, or prints something else. That takes no
  /// assertion.
  bool isFatal = false;
  /// The observations that no longer hold.
  std::vector<Sighting> differences;

  bool kills() const { return isFatal || !differences.empty(); }
};

class Trial {
public:
  Trial(const model::Program &program, sequence::Runner &runner) : program_(program), runner_(runner) {}

  /// How near the test comes to being changed by each of those that it reaches.
  std::vector<sequence::Infection> watch(const sequence::Test &test, std::span<const model::GoalId> mutants);
  /// `expected` has what the test does with no mutant. With `mayLeak`, a leak is no difference.
  Effect run(const sequence::ObservedTest &expected, model::GoalId mutant, bool mayLeak = false);

  /// The test with those of the inspections, before its releases, that end well, as one run sees it. It is
  /// not normalised. Nothing if the test does not pass, leaks apart.
  std::optional<sequence::ObservedTest> inspect(const Inspector &inspector, const sequence::Test &test);

private:
  bool holds(const sequence::Observation &expected, const sequence::CallRecord &now) const;

  const model::Program &program_;
  sequence::Runner &runner_;
};

} // namespace allele::mutation

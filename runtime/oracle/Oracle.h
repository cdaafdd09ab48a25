// Turns the search's archive into the tests of a suite: few, short, simple, and with assertions.
#pragma once

#include "runtime/contracts/Triage.h"
#include "runtime/oracle/Sharpener.h"
#include "runtime/sequence/Witness.h"

#include <functional>

namespace allele::oracle {

class Oracle {
public:
  /// `onStart` hears which witness the work is on, so that one that kills the process can be left out next
  /// time.
  Oracle(const model::Program &program, const contracts::Contracts &contracts, sequence::Runner &runner,
         std::function<void(std::size_t)> onStart);

  /// A test of an earlier suite, with what it does now. Nothing if it does not pass.
  std::optional<sequence::ObservedTest> keep(const sequence::ObservedTest &earlier);
  /// Why it did not.
  std::string explainFailure(const sequence::Test &test);

  /// The tests for what those that are `kept` leave.
  std::vector<sequence::ObservedTest> makeTests(std::span<const sequence::Witness> witnesses,
                                                std::span<const sequence::ObservedTest> kept);
  /// Nothing if the finding does not fail again.
  std::optional<sequence::ObservedTest> makeReproducer(const contracts::Finding &finding);

private:
  struct Draft {
    std::size_t origin = 0;
    sequence::Witness witness;
    std::vector<model::GoalId> purpose;
  };

  bool minimize(Draft &draft, std::uint64_t costBudget);
  void addKillers(std::span<const sequence::Witness> witnesses, std::vector<sequence::ObservedTest> &tests);
  std::vector<model::GoalId> stableGoalsOf(const sequence::Test &test);
  std::vector<Draft> split(Draft draft);
  void dropRedundant(std::vector<Draft> &drafts, const std::vector<bool> &wanted) const;
  void mergeShortTests(std::vector<Draft> &drafts);
  bool serves(const sequence::Test &test, std::span<const model::GoalId> purpose, std::uint32_t variation);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  sequence::Runner &runner_;
  Assertions assertions_;
  Sharpener sharpener_;
  std::function<void(std::size_t)> onStart_;
};

} // namespace allele::oracle

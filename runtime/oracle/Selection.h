// Chooses few tests that between them cover all that the search did.
#pragma once

#include "runtime/sequence/Suite.h"
#include "runtime/sequence/Witness.h"

#include <span>

namespace allele::oracle {

/// By GoalId: the goals that a suite must add to those that it `has`. Those are what the program's criteria
/// count and some witness covers; for MC/DC one pair of vectors for each condition, and for a line one goal.
std::vector<bool> findWantedGoals(const model::Program &program, std::span<const sequence::Witness> witnesses,
                                  const std::vector<bool> &has);

/// A test whose own conditions have been edited away is from now on about the branches that no other is
/// about.
void renewPurposes(const model::Program &program, std::span<sequence::ObservedTest> tests);

struct Choice {
  std::size_t witness = 0;
  /// The wanted goals that no earlier choice covers.
  std::vector<model::GoalId> purpose;
};

/// Greedy weighted set cover. Tests through the API go first, so internal ones get only what those leave.
std::vector<Choice> chooseWitnesses(const model::Program &program,
                                    std::span<const sequence::Witness> witnesses, std::vector<bool> wanted);

} // namespace allele::oracle

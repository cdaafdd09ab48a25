// Kills mutants (after Fraser and Arcuri, "Achieving Scalable Mutation-Based Generation of Whole Test
// Suites", 2015). Reaching one is left to the search for branches. From there, a test's distance is how far
// the mutant is from differing, and once it differs, only whether some look at the results shows that.
//
// Each new test is tried on every living mutant that it infects. Those that outlive that are the stubborn
// ones, and take turns.
#pragma once

#include "runtime/mutation/Trial.h"
#include "runtime/search/Breeder.h"
#include "runtime/sequence/Lead.h"

namespace allele::search {

class Hunter {
public:
  Hunter(const model::Program &program, const contracts::Contracts &contracts, sequence::Runner &runner,
         Judge &judge, Random &random);

  /// With `onlyBoundaries`, it leaves all but the mutants of comparisons. False if there was nothing to do.
  bool hunt(const Turn &turn, Breeder &breeder, bool onlyBoundaries);
  /// Whether every mutant that it has reached is killed or proved equivalent.
  bool isSettled();
  /// For those that have outlived some turns.
  std::vector<sequence::Lead> leads();
  /// Tries the test on every living mutant.
  void survey(const sequence::Test &test);

private:
  struct Prey {
    sequence::Test closest; // normalised; empty until it is reached
    std::uint64_t distance = UINT64_MAX;
    std::uint32_t turns = 0;
    std::uint32_t escapes = 0; // from surveyed tests that infected it
  };

  bool isAlive(model::GoalId mutant) const;
  void refresh();
  void chase(const Turn &turn, Breeder &breeder, model::GoalId mutant);
  void roam(const Turn &turn, Breeder &breeder, model::GoalId mutant);
  void jumpToBoundary(const Turn &turn, model::GoalId mutant);
  /// Says whether the test has become the mutant's closest.
  bool attempt(sequence::Test &test, model::GoalId mutant);
  void strike(const sequence::Test &test, std::span<const model::GoalId> mutants);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  sequence::Runner &runner_;
  Judge &judge_;
  Random &random_;
  mutation::Inspector inspector_;
  mutation::Trial trial_;
  std::vector<model::GoalId> alive_;
  std::map<model::GoalId, Prey> reached_;
  std::vector<sequence::Test> unsurveyed_;
  std::vector<bool> isSurveyed_; // by GoalId: a test that covers it has been
  std::uint64_t executionLimit_ = UINT64_MAX;
  std::uint64_t discoveriesSeen_ = UINT64_MAX;
};

} // namespace allele::search

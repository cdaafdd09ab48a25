// Works on the goals that lie beyond branches: paths, def-use pairs, transitions, receivers and suspicions.
// Each has waypoints, which are branches that a test must take. Its distance is how many of those a test
// misses, and then the branch distance to the first.
#pragma once

#include "runtime/search/Breeder.h"

#include <unordered_map>

namespace allele::search {

class Pursuer {
public:
  Pursuer(const model::Program &program, sequence::Runner &runner, Judge &judge, Random &random);

  bool hasGoals() const { return !open_.empty() || !trails_.empty(); }
  /// Whether all are covered.
  bool isSettled();
  /// Spends the turn on one of the goals that have had the least effort. False if none of those is in reach.
  bool pursue(const Turn &turn, Breeder &breeder);
  /// For the suspicions whose lines some test has run.
  std::vector<sequence::Lead> leads() const;

private:
  struct Route {
    std::vector<model::GoalId> waypoints;
    bool isPath = false; // then one call must take them all, in order
    /// The check to come close to failing, once they are all taken.
    model::SiteId check = model::kNo<model::SiteId>;
  };
  /// The way to a suspicion, and the test that has gone furthest along it.
  struct Trail {
    std::size_t suspicion = 0;
    Route route;
    sequence::Test closest;
  };
  struct Standing {
    Fitness fitness;
    model::GoalId next = model::kNo<model::GoalId>; // the first waypoint that it misses, or else the last
  };

  model::GoalId select();
  const sequence::Test *plan(model::GoalId goal);
  const sequence::Test *holderOf(model::GoalId goal) const;
  model::GoalId pickReached(const std::vector<model::GoalId> &goals);
  Standing measure(sequence::Test &test);
  void addTrail(std::size_t suspicion);
  bool follow(const Turn &turn, Breeder &breeder, Trail &trail);
  /// Gives the closest test. The goal may be unset.
  sequence::Test climb(const Turn &turn, Breeder &breeder, model::GoalId goal, sequence::Test closest);
  Objective objectiveOf(model::GoalId waypoint) const;

  const model::Program &program_;
  sequence::Runner &runner_;
  Judge &judge_;
  Random &random_;
  std::vector<model::GoalId> open_;
  std::unordered_map<model::GoalId, std::uint32_t> turns_;
  std::vector<Trail> trails_;
  Route route_;
};

} // namespace allele::search

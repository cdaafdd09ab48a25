// The goals to work on now, and the closest test to each.
//
// This is DynaMOSA (Panichella, Kifetew and Tonella, 2018): a goal becomes an objective once a branch that it
// is control dependent on is covered, and each objective keeps the test with the lowest approach level plus
// normalised branch distance. It departs from the paper in being steady-state: an offspring competes at once,
// and the Population stands in for the ranks after the first. Among equals it does not keep the shortest:
// the search drifts between them, and trims the one that it works on.
#pragma once

#include "runtime/options/Choices.h"
#include "runtime/search/Archive.h"
#include "runtime/search/Population.h"
#include "runtime/sequence/Lead.h"

#include <optional>

namespace allele::search {

/// How far a test is from a goal. Orders as the approach level plus the normalised distance would.
struct Fitness {
  /// The distance of every test that comes near a goal, and to no site of it.
  static constexpr std::uint64_t kFlat = UINT64_MAX - 1;

  /// The branches between the goal and the nearest that the test reaches.
  std::uint32_t approachLevel = UINT32_MAX;
  std::uint64_t distance = UINT64_MAX;

  auto operator<=>(const Fitness &) const = default;
};

struct Objective {
  /// Either may be unset: a safety check has no goal, and a test of a pointer has no site.
  model::GoalId goal = model::kNo<model::GoalId>;
  model::SiteId site = model::kNo<model::SiteId>;
  std::vector<std::int64_t> openCases;

  sequence::Test closest; // normalised; empty if nothing comes near
  Fitness fitness;
  /// While it has no distance: the counter that `closest` was chosen for.
  model::CounterId beside = model::kNo<model::CounterId>;
  bool isFresh = false; // `closest` has improved since it was last worked on
  std::uint64_t effort = 0;

  model::FunctionId functionIn(const model::Program &program) const {
    return model::isSet(site) ? program.sites[site].function : program.goals[goal].function;
  }
};

class Frontier {
public:
  /// The goals of the shard's own functions get most of the effort, as do those on a suspicion's path.
  Frontier(const model::Program &program, const Archive &archive, const Population &population,
           sequence::Runner &runner, options::Shard shard);

  /// The hot path: keeps the test for each objective that it comes closer to. `test` is what was run.
  void offer(const sequence::Test &test, const sequence::Execution &execution);
  /// To be called when the archive has grown. Pointers to objectives stay valid.
  void refresh();

  /// No test can cover these.
  void ruleOut(std::span<const model::GoalId> goals);

  bool isRuledOut(model::GoalId goal) const { return isRuledOut_[model::indexOf(goal)]; }

  /// A tournament that the least worked on wins. Null if there is nothing to work on.
  Objective *select(Random &random);
  /// Measures the objective's distance at every evaluation, until another is focused, or null.
  void focus(Objective *objective);
  /// After someone else has watched the site, which may be unset.
  void watchAsBefore(model::SiteId site) const;
  /// Whether the focused objective has no distance, and the run has come as near as its closest test.
  bool isBesideFocus(const sequence::Execution &execution) const;
  bool isOpen(const Objective &objective) const;
  /// A counter that tests pass at or just before the objective; unset if none is known.
  model::CounterId counterNear(const Objective &objective) const;
  /// Null if the site leads to no open goal.
  const Objective *objectiveAt(model::SiteId site) const;

  /// For the open branches that some test has a distance to.
  std::vector<sequence::NearMiss> nearMisses() const;

  std::vector<sequence::Lead> leads();
  /// Whether every goal that is its own to work on, and that has code, is covered or ruled out.
  bool isSettled() const { return isSettled_; }

private:
  bool isWanted(model::GoalId goal) const;
  std::uint64_t standingOf(const Objective &objective) const;
  void refreshSite(model::SiteId site);
  void approach(Objective &objective) const;
  void watch(const Objective &objective) const;

  const model::Program &program_;
  const Archive &archive_;
  const Population &population_;
  sequence::Runner &runner_;
  options::Shard shard_;

  model::Table<model::SiteId, Objective> bySite_;
  model::Table<model::GoalId, Objective> byGoal_;
  /// A run must come under this to matter; 0 where the site is closed.
  model::Table<model::SiteId, std::uint64_t> toBeat_;
  std::vector<bool> isNeededVector_;
  std::vector<bool> isRuledOut_;
  std::vector<bool> isSuspected_; // by FunctionId: some suspicion's path goes through it
  std::vector<Objective *> open_;
  std::vector<Objective *> checks_;
  Objective *focused_ = nullptr;
  bool isSettled_ = false;
};

} // namespace allele::search

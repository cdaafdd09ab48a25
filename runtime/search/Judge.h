// Runs every test that any proposer suggests, and keeps what is worth keeping.
#pragma once

#include "runtime/contracts/Triage.h"
#include "runtime/search/Frontier.h"
#include "runtime/search/Mutator.h"

namespace allele::search {

/// What has been found since the last time of asking.
struct News {
  std::vector<Witness> witnesses;
  std::vector<contracts::Finding> findings;
  /// Those of the witnesses that cover a slot best. None lists its slots, which mean nothing elsewhere.
  std::vector<Witness> slotHolders;
};

class Judge {
public:
  static constexpr std::uint64_t kUnreached = UINT64_MAX;

  Judge(const model::Program &program, contracts::Contracts &contracts, sequence::Runner &runner,
        Seeds &seeds, options::Shard shard);

  /// As Runner::limitCost, but a test that is cut short in new code is run again in full.
  void limitCost(std::uint64_t cost);

  /// Makes the test obey the contracts, and runs it. Returns its distance at `site`, which may be unset.
  std::uint64_t attempt(sequence::Test &test, model::SiteId site = model::kNo<model::SiteId>);
  /// The same, and shows `look` the run before anything is done about it.
  template <std::invocable<const sequence::Execution &> Look>
  void attempt(sequence::Test &test, Look look) {
    contracts_.enforce(test);
    const sequence::Execution &execution = runner_.run(test);
    look(execution);
    weigh(test, execution, model::kNo<model::SiteId>);
  }
  /// The same, and works out the approach level too. The objective may be null.
  Fitness measure(sequence::Test &test, const Objective *objective);
  /// The same as attempt, and keeps its comparisons and what it used.
  std::uint64_t trace(sequence::Test &test, model::SiteId site = model::kNo<model::SiteId>);
  std::span<const sequence::Comparison> comparisons() const { return comparisons_; }
  const Surroundings &surroundings() const { return surroundings_; }
  /// Of the latest attempt itself, without what was done about it.
  std::uint64_t attemptCost() const { return attemptCost_; }
  std::uint64_t tracedCost() const { return tracedCost_; }

  /// For each callable that has only been seen to go astray for want of something in its surroundings: one
  /// such test.
  const std::vector<sequence::Test> &stranded();

  /// Archives a test from elsewhere if it is worth it, or finds whose fault it is if it fails. It must be
  /// normalised.
  void takeIn(const sequence::Test &test);
  /// The test with its releases; nothing unless it then passes in every replay.
  std::optional<sequence::Test> complete(const sequence::Test &test);
  /// What it covers are mutants.
  void admitKiller(Witness witness);
  /// Takes in what another worker found.
  void immigrate(const Witness &witness);
  /// Gives another chance to goals that have only been reached by tests that leak or flicker.
  void reopenRejectedGoals();

  News takeNews() { return std::exchange(news_, {}); }
  /// Grows with each test that is the first to reach some counter.
  std::uint64_t discoveries() const { return discoveries_; }
  /// The runner's total cost when a goal was last covered or a fault found, and when a mutant was last
  /// killed.
  std::uint64_t costAtLastGain() const { return costAtLastGain_; }
  std::uint64_t costAtLastKill() const { return costAtLastKill_; }

  const Archive &archive() const { return archive_; }
  Population &population() { return population_; }
  Frontier &frontier() { return frontier_; }
  const Frontier &frontier() const { return frontier_; }

private:
  std::uint64_t weigh(const sequence::Test &test, const sequence::Execution &execution, model::SiteId site);
  bool deservesMoreTime(const sequence::Execution &execution);
  bool wantsSetting(const sequence::Test &test, const sequence::Execution &execution) const;
  void noteStranded(const sequence::Test &test, const sequence::Execution &execution);
  void discover(const sequence::Test &test, const sequence::Execution &execution);
  sequence::Test trim(const sequence::Test &test, std::span<const Feature> features, bool reachesNewCounter,
                      std::uint64_t cost);
  void bindNews(const sequence::Test &test, std::uint64_t cost);
  void admit(const sequence::Test &test);
  void store(Witness witness);
  bool keepStableGoals(Witness &witness, bool usesChance);
  void harvest(const sequence::Test &test);
  void learnPaths(const sequence::Test &test, const Anatomy &anatomy);
  void examine(const sequence::Test &test, const sequence::Failure &failure);

  const model::Program &program_;
  contracts::Contracts &contracts_;
  sequence::Runner &runner_;
  Seeds &seeds_;
  contracts::Cleanup cleanup_;
  contracts::Triage triage_;
  Archive archive_;
  Population population_;
  Frontier frontier_;

  std::vector<sequence::Comparison> comparisons_;
  Surroundings surroundings_;
  std::uint64_t costLimit_ = UINT64_MAX;
  model::Table<model::CounterId, std::uint32_t> timesCutShort_;
  std::uint64_t attemptCost_ = 0;
  std::uint64_t tracedCost_ = 0;
  std::vector<model::CounterId> rejected_;
  std::vector<sequence::Test> stranded_;
  std::vector<bool> hasStranded_; // by CallableId
  News news_;
  std::uint64_t discoveries_ = 0;
  std::uint64_t costAtLastGain_ = 0;
  std::uint64_t costAtLastKill_ = 0;
};

} // namespace allele::search

// One island of the search: chooses what to work on next, and which proposer gets the turn.
#pragma once

#include "runtime/search/Breeder.h"
#include "runtime/search/Hints.h"
#include "runtime/search/Hunter.h"
#include "runtime/search/LocalSearch.h"
#include "runtime/search/NegativeSelection.h"
#include "runtime/search/Pursuer.h"
#include "runtime/search/Textbook.h"

#include <optional>

namespace allele::search {

struct Settings {
  std::uint64_t seed = 1;
  options::Shard shard;
  options::Algorithm algorithm = options::Algorithm::DynaMosa;
  options::Ranking ranking = options::Ranking::Causal;
  /// What the user gave to start from.
  std::vector<std::string> samples;
  std::vector<std::string> tokens;
  Hints hints;
};

class Search {
public:
  Search(const model::Program &program, contracts::Contracts &contracts, sequence::Runner &runner,
         const Settings &settings);

  /// Does a turn's work, a millisecond or so. Proposes nothing once the runner has made `executionLimit`
  /// runs.
  void step(std::uint64_t executionLimit = UINT64_MAX);

  /// Whether there is nothing that it could call.
  bool isIdle() const { return breeder_->catalog().actions().empty(); }
  /// Whether every goal that is known, and that has code, is covered.
  bool isSettled() { return judge_.frontier().isSettled() && pursuer_.isSettled(); }
  /// From now on, internal functions may be called too.
  void includeInternals() { equip(true); }
  bool includesInternals() const { return breeder_->catalog().includesInternals(); }
  /// What it has seen to move which distance, and what the encoder has made of that.
  std::vector<model::Edge> observations() { return ranking_.influence().observations(); }
  void setEmbeddings(graph::Matrix embeddings);
  /// For the solver to start from.
  std::vector<sequence::Lead> leads();

  Hunter &hunter() { return hunter_; }
  Judge &judge() { return judge_; }

private:
  void equip(bool includesInternals);
  void drawTests();
  void drawDetectors();
  void followHints();
  bool huntIfDue();
  void rescue();
  void evolve();
  void explore();
  void pursue(Objective &objective);
  void trimClosest(Objective &objective);
  void descend(const Objective &objective, const sequence::Test &start, std::uint64_t distance);
  void kickAndDescend(const Objective &objective);

  const model::Program &program_;
  contracts::Contracts &contracts_;
  sequence::Runner &runner_;
  options::Algorithm algorithm_;
  std::vector<HintedCalls> hintedCalls_;
  Random random_;
  model::CallGraph calls_;
  Seeds seeds_;
  Judge judge_;
  Mender mender_;
  LocalSearch localSearch_;
  Pursuer pursuer_;
  Hunter hunter_;
  std::uint64_t huntingCost_ = 0;
  model::Graph graph_; // with the levers of the current breeder
  graph::Ranking ranking_;
  // These depend on which functions may be called.
  std::optional<Breeder> breeder_;
  std::optional<Textbook> textbook_;
  std::optional<NegativeSelection> detectors_;
  std::optional<HintFollower> follower_;

  Turn turn_;
  sequence::Test child_;
};

} // namespace allele::search

// One island of the search: chooses what to work on next, and which proposer gets the turn.
#pragma once

#include "runtime/search/Guidance.h"
#include "runtime/search/LocalSearch.h"
#include "runtime/search/OperandCopier.h"
#include "runtime/search/Textbook.h"

#include <optional>

namespace allele::search {

struct Settings {
  std::uint64_t seed = 1;
  Criteria criteria;
  options::Algorithm algorithm = options::Algorithm::DynaMosa;
  options::Ranking ranking = options::Ranking::Causal;
  /// What the user gave to start from.
  std::vector<std::string> samples;
  std::vector<std::string> tokens;
};

class Search {
public:
  Search(const model::Program &program, contracts::Contracts &contracts, sequence::Runner &runner,
         const Settings &settings);

  /// Does a turn's work, a millisecond or so. Proposes nothing once the runner has made `executionLimit`
  /// runs.
  void step(std::uint64_t executionLimit = UINT64_MAX);

  /// Whether there is nothing that it could call.
  bool isIdle() const { return tools_->catalog.actions().empty(); }
  /// From now on, internal functions may be called too.
  void includeInternals();
  bool includesInternals() const { return tools_->catalog.includesInternals(); }
  /// What it has seen to move which distance, and what the encoder has made of that.
  std::vector<model::Edge> observations() { return ranking_.influence().observations(); }
  void setEmbeddings(graph::Matrix embeddings);
  Judge &judge() { return judge_; }

private:
  /// What depends on which functions may be called.
  struct Tools {
    Tools(Search &search, bool includesInternals);
    Catalog catalog;
    Levers levers;
    Mutator mutator;
    Crossover crossover;
    Guidance guidance;
    Textbook textbook;
  };

  void drawTests();
  void rescue();
  void explore();
  void pursue(Objective &objective);
  void trimClosest(Objective &objective);
  void descend(const Objective &objective, const sequence::Test &start, std::uint64_t distance);
  void kickAndDescend(const Objective &objective);
  std::uint64_t adopt(const sequence::Test &parent, const Objective *objective);
  void breed(Objective *objective, std::uint64_t distance);
  void aim(const Objective *objective);
  void wander(const Objective *objective, std::uint64_t distance);
  bool apply(Operator chosen, const Objective *objective);
  bool cross();
  void tryEveryPatch(const Objective &objective);
  std::optional<Patch> pickPatch(const sequence::Comparison &comparison);
  const sequence::Comparison *pickComparison(const Objective *objective);
  std::int64_t pickCase(model::SiteId site);
  const std::vector<model::CallableId> &entryPointsOf(const Objective &objective);
  void limitOffspring(std::uint64_t parentCost);
  bool mayGoOn() const;

  const model::Program &program_;
  contracts::Contracts &contracts_;
  sequence::Runner &runner_;
  options::Algorithm algorithm_;
  Random random_;
  CallGraph calls_;
  Seeds seeds_;
  Judge judge_;
  OperandCopier copier_;
  Mender mender_;
  LocalSearch localSearch_;
  model::Graph graph_; // with the levers of the current tools
  graph::Ranking ranking_;
  std::array<Rates, 2> rates_; // for exploring, and for pursuing
  std::optional<Tools> tools_;
  model::Table<model::FunctionId, std::optional<std::vector<model::CallableId>>> entryPoints_;

  std::uint64_t turns_ = 0;
  std::uint64_t executionLimit_ = 0;
  std::uint64_t costLimit_ = 0;
  sequence::Test parent_;
  sequence::Test child_;
  std::vector<sequence::Comparison> comparisons_; // the parent's
  std::vector<std::uint32_t> telling_;            // those of them that bear on an open goal
};

} // namespace allele::search

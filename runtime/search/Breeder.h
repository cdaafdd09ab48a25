// Makes and runs the offspring of one parent at a time.
#pragma once

#include "runtime/search/Clues.h"
#include "runtime/search/Crossover.h"
#include "runtime/search/Guidance.h"
#include "runtime/search/Mender.h"
#include "runtime/search/Turn.h"

namespace allele::search {

/// What outlasts a change in which functions may be called.
struct Stock {
  const model::Program &program;
  const contracts::Contracts &contracts;
  const model::CallGraph &calls;
  Seeds &seeds;
  graph::Ranking &ranking;
  Judge &judge;
  Mender &mender;
  Random &random;
};

class Breeder {
public:
  Breeder(const Stock &stock, bool includesInternals);

  /// Makes a normalised test the parent, and returns its distance to the objective, which may be null.
  std::uint64_t adopt(const sequence::Test &parent, const Objective *objective);
  const sequence::Test &parent() const { return parent_; }
  /// Cuts short the runs that cost far more than that, until the next call.
  void limitOffspring(std::uint64_t parentCost);

  /// Mutation and crossover for the rest of the turn. `distance` is the parent's.
  void breed(const Turn &turn, Objective *objective, std::uint64_t distance);
  /// One offspring, not yet run, that lasts until the next: a mutant, or the parent joined with `mate`. Null
  /// if the attempt came to nothing.
  sequence::Test *propose(const Objective &objective, const sequence::Test *mate);
  /// Operand copying, for each way in which the objective's comparisons can be met.
  void tryEveryPatch(const Turn &turn, const Objective &objective);

  const Catalog &catalog() const { return catalog_; }
  const Levers &levers() const { return levers_; }
  Mutator &mutator() { return mutator_; }
  Crossover &crossover() { return crossover_; }
  Guidance &guidance() { return guidance_; }

private:
  const std::vector<model::CallableId> &entryPointsOf(model::FunctionId function);
  void aim(const Objective *objective);
  void vary(const Turn &turn, Objective *objective, std::uint64_t distance, bool isAlone);
  std::size_t makeChild(Operator first, const Objective *objective, bool isAlone);
  bool apply(Operator chosen, const Objective *objective);
  bool cross();
  void wander(const Turn &turn, const Objective *objective, std::uint64_t distance);
  bool isStateless(const sequence::Test &test) const;

  const model::Program &program_;
  const model::CallGraph &calls_;
  Seeds &seeds_;
  Judge &judge_;
  Mender &mender_;
  Random &random_;
  Catalog catalog_;
  Levers levers_;
  Mutator mutator_;
  Crossover crossover_;
  Guidance guidance_;
  Clues clues_;
  std::array<Rates, 2> rates_; // without an objective, and with one
  model::Table<model::FunctionId, std::optional<std::vector<model::CallableId>>> entryPoints_;
  sequence::Test parent_;
  sequence::Test child_;
};

} // namespace allele::search

// Descends on one branch distance by changing one number at a time: Korel's alternating variable method
// (1990), with a secant step first, which solves a linear condition at once.
#pragma once

#include "runtime/search/Mender.h"

namespace allele::search {

class LocalSearch {
public:
  LocalSearch(const model::Program &program, Judge &judge, Mender &mender, Random &random);

  /// Works from `start`, whose distance at the objective's site is `distance`, for `trials` executions at
  /// most. What it finds reaches the frontier through the judge.
  void descend(const Objective &objective, const sequence::Test &start, const Anatomy &anatomy,
               std::uint64_t distance, std::size_t trials);

private:
  struct Variable {
    sequence::NodeId node;
    std::size_t element;
  };

  void optimize(Variable variable);
  std::uint64_t measure(Variable variable, sequence::Integer step);
  bool isDone() const;

  const model::Program &program_;
  Judge &judge_;
  Mender &mender_;
  Random &random_;

  const Objective *objective_ = nullptr;
  const Anatomy *anatomy_ = nullptr;
  sequence::Test best_;
  sequence::Test candidate_;
  std::uint64_t distance_ = 0;
  std::size_t trialsLeft_ = 0;
  /// Whether a move of the current variable that loses the site is followed through; unknown until one does.
  std::optional<bool> mends_;
  std::vector<Variable> variables_;
};

} // namespace allele::search

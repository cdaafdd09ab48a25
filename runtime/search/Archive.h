// The best finished test for each goal that is covered.
#pragma once

#include "runtime/sequence/Witness.h"

#include <memory>
#include <vector>

namespace allele::search {

using sequence::Witness;

class Archive {
public:
  explicit Archive(const model::Program &program);

  /// Whether it would cover a new goal, or an old one in a way that is plainly better to read.
  bool wouldGain(const Witness &witness) const;
  /// Returns how many goals are newly covered.
  std::size_t add(Witness witness);

  bool covers(model::GoalId goal) const { return best_[goal].witness != nullptr; }
  bool covers(const model::McdcCondition &condition) const;
  std::size_t coveredBranches() const { return coveredBranches_; }
  std::size_t coveredInSources() const { return coveredInSources_; }
  /// Each once, in the order of their first goals.
  std::vector<Witness> witnesses() const;

private:
  struct Best {
    std::shared_ptr<const Witness> witness;
    std::size_t cost = 0;
  };

  std::size_t costOf(const Witness &witness) const;

  const model::Program &program_;
  model::Table<model::GoalId, Best> best_;
  std::size_t coveredBranches_ = 0;
  std::size_t coveredInSources_ = 0;
};

} // namespace allele::search

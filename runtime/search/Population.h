// The tests that the search breeds from: each showed something that none had before, be it a goal or only a
// loop that ran more often.
#pragma once

#include "runtime/search/Random.h"
#include "runtime/sequence/Runner.h"

#include <memory>
#include <vector>

namespace allele::search {

/// A counter, and the least count that is as good as the one seen.
struct Feature {
  model::CounterId counter = model::kNo<model::CounterId>;
  std::uint8_t count = 0;
};

struct Individual {
  sequence::Test test;       // normalised
  std::vector<bool> reached; // by CounterId
  /// What breeding from it has cost, less the credit for its useful offspring.
  std::uint64_t effort = 0;
  /// How many counters it is the holder of, and how many it has taken the highest.
  std::uint32_t holdings = 0;
  std::uint32_t records = 0;
};

class Population {
public:
  explicit Population(std::size_t counterCount);

  /// The hot path: whether any count is in a higher bracket than has been seen, or any counter is reached at
  /// less than half the cost of its holder. Cheap holders keep the whole search fast.
  bool isNovel(std::span<const std::uint8_t> counters, std::uint64_t cost) const;
  std::vector<Feature> novelFeatures(std::span<const std::uint8_t> counters, std::uint64_t cost) const;
  /// Makes reaching the counter novel again.
  void forget(model::CounterId counter) { ceilings_[model::indexOf(counter)] = 0; }

  /// Makes the test the holder of all that is novel in its run.
  void add(sequence::Test test, std::span<const std::uint8_t> counters, std::uint64_t cost);
  bool empty() const { return individuals_.empty(); }
  std::size_t size() const { return individuals_.size(); }
  /// A tournament that the least explored wins.
  std::shared_ptr<Individual> select(Random &random);
  const sequence::Test &pickMate(Random &random) const { return random.pick(individuals_)->test; }
  /// Any that reaches the counter, if a few draws find one. The counter may be unset.
  const sequence::Test &pickReaching(model::CounterId counter, Random &random) const;
  /// The cheapest, roughly, that reaches the counter; null if none does.
  const std::shared_ptr<Individual> &holderOf(model::CounterId counter) const { return holders_[counter]; }

private:
  std::vector<std::uint8_t> ceilings_;
  /// For each counter, the cost level that a run must come under to take it over.
  std::vector<std::uint8_t> levelsToBeat_;
  std::vector<std::shared_ptr<Individual>> individuals_;
  model::Table<model::CounterId, std::shared_ptr<Individual>> holders_;
  model::Table<model::CounterId, std::shared_ptr<Individual>> records_;
};

} // namespace allele::search

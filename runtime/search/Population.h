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
  sequence::Test test; // normalised
  /// What breeding from it has cost, less the credit for its useful offspring.
  std::uint64_t effort = 0;
  /// How many counters it was the first to reach, and how many it has taken the highest.
  std::uint32_t firsts = 0;
  std::uint32_t records = 0;
};

class Population {
public:
  explicit Population(std::size_t counterCount);

  /// The hot path: whether any count is in a higher bracket than has been seen.
  bool isNovel(std::span<const std::uint8_t> counters) const;
  std::vector<Feature> novelFeatures(std::span<const std::uint8_t> counters) const;
  /// Makes these counts known, so that they are no longer novel.
  void note(std::span<const std::uint8_t> counters);
  /// Makes reaching the counter novel again.
  void forget(model::CounterId counter) { ceilings_[model::indexOf(counter)] = 0; }

  void add(sequence::Test test, std::span<const Feature> features);
  bool empty() const { return individuals_.empty(); }
  std::size_t size() const { return individuals_.size(); }
  /// A tournament that the least explored wins.
  std::shared_ptr<Individual> select(Random &random);
  const sequence::Test &pickMate(Random &random) const { return random.pick(individuals_)->test; }
  /// The first that reached the counter; null if none has.
  const std::shared_ptr<Individual> &firstAt(model::CounterId counter) const { return firsts_[counter]; }

private:
  std::vector<std::uint8_t> ceilings_;
  std::vector<std::shared_ptr<Individual>> individuals_;
  model::Table<model::CounterId, std::shared_ptr<Individual>> firsts_;
  model::Table<model::CounterId, std::shared_ptr<Individual>> records_;
};

} // namespace allele::search

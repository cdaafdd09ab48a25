#include "runtime/search/Population.h"

#include <algorithm>
#include <bit>

namespace allele::search {
namespace {

/// Brackets are 1, 2, 3, 4-7, 8-15 and so on, as in AFL.
std::uint8_t floorOf(std::uint8_t count) {
  return count < 4 ? count : std::bit_floor(count);
}

std::uint8_t ceilingOf(std::uint8_t count) {
  return count < 4 ? count : 2 * std::bit_floor(count) - 1;
}

[[gnu::target_clones("avx2", "default")]] bool exceeds(const std::uint8_t *counts,
                                                       const std::uint8_t *ceilings, std::size_t size) {
  std::uint8_t excess = 0;
  for (std::size_t index = 0; index < size; ++index)
    excess |= __builtin_elementwise_sub_sat(counts[index], ceilings[index]);
  return excess != 0;
}

/// One that only runs a loop more often is a stepping stone, and gets less time than one that reached a goal.
std::uint64_t standingOf(const Individual &individual) {
  return individual.firsts != 0 ? individual.effort : 8 * individual.effort;
}

} // namespace

Population::Population(std::size_t counterCount) : ceilings_(counterCount) {
  firsts_.rows.resize(counterCount);
  records_.rows.resize(counterCount);
}

bool Population::isNovel(std::span<const std::uint8_t> counters) const {
  return exceeds(counters.data(), ceilings_.data(), counters.size());
}

std::vector<Feature> Population::novelFeatures(std::span<const std::uint8_t> counters) const {
  std::vector<Feature> features;
  for (std::size_t index = 0; index < counters.size(); ++index)
    if (counters[index] > ceilings_[index])
      features.push_back({static_cast<model::CounterId>(index),
                          ceilings_[index] == 0 ? std::uint8_t{1} : floorOf(counters[index])});
  return features;
}

void Population::note(std::span<const std::uint8_t> counters) {
  for (std::size_t index = 0; index < counters.size(); ++index)
    if (counters[index] > ceilings_[index])
      ceilings_[index] = ceilingOf(counters[index]);
}

void Population::add(sequence::Test test, std::span<const Feature> features) {
  const auto individual = std::make_shared<Individual>(Individual{.test = std::move(test)});
  for (const Feature &feature : features) {
    if (!firsts_[feature.counter]) {
      firsts_[feature.counter] = individual;
      ++individual->firsts;
    } else if (feature.count > 1) {
      if (records_[feature.counter])
        --records_[feature.counter]->records;
      records_[feature.counter] = individual;
      ++individual->records;
    }
  }
  individuals_.push_back(individual);
  std::erase_if(individuals_,
                [](const std::shared_ptr<Individual> &other) { return other->firsts + other->records == 0; });
}

std::shared_ptr<Individual> Population::select(Random &random) {
  constexpr int kRivals = 8;
  const std::shared_ptr<Individual> *winner = &random.pick(individuals_);
  for (int rival = 0; rival < kRivals; ++rival) {
    // The newest are the least explored, and too few to be met by chance.
    const std::size_t index =
        rival % 2 == 0 ? random.below(size()) : size() - 1 - random.logarithmic(6) % size();
    if (standingOf(*individuals_[index]) < standingOf(**winner))
      winner = &individuals_[index];
  }
  return *winner;
}

} // namespace allele::search

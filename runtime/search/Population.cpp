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

/// Two levels to a doubling.
std::uint8_t levelOf(std::uint64_t cost) {
  const std::uint64_t width = std::bit_width(cost | 2);
  return 2 * width + (cost >> (width - 2) & 1);
}

[[gnu::target_clones("avx2", "default")]] bool exceeds(const std::uint8_t *counts,
                                                       const std::uint8_t *ceilings,
                                                       const std::uint8_t *levelsToBeat, std::uint8_t level,
                                                       std::size_t size) {
  std::uint8_t excess = 0;
  for (std::size_t index = 0; index < size; ++index)
    excess |= __builtin_elementwise_sub_sat(counts[index], ceilings[index]) |
              std::min(counts[index], __builtin_elementwise_sub_sat(levelsToBeat[index], level));
  return excess != 0;
}

/// One that only runs a loop more often is a stepping stone, and gets less time than one that reached a goal.
std::uint64_t standingOf(const Individual &individual) {
  return individual.holdings != 0 ? individual.effort : 8 * individual.effort;
}

} // namespace

Population::Population(std::size_t counterCount) : ceilings_(counterCount), levelsToBeat_(counterCount) {
  holders_.rows.resize(counterCount);
  records_.rows.resize(counterCount);
}

bool Population::isNovel(std::span<const std::uint8_t> counters, std::uint64_t cost) const {
  return exceeds(counters.data(), ceilings_.data(), levelsToBeat_.data(), levelOf(cost), counters.size());
}

std::vector<Feature> Population::novelFeatures(std::span<const std::uint8_t> counters,
                                               std::uint64_t cost) const {
  const std::uint8_t level = levelOf(cost);
  std::vector<Feature> features;
  for (std::size_t index = 0; index < counters.size(); ++index) {
    const bool isHigher = counters[index] > ceilings_[index];
    if (isHigher || (counters[index] != 0 && level < levelsToBeat_[index]))
      features.push_back({static_cast<model::CounterId>(index),
                          isHigher && ceilings_[index] != 0 ? floorOf(counters[index]) : std::uint8_t{1}});
  }
  return features;
}

void Population::add(sequence::Test test, std::span<const std::uint8_t> counters, std::uint64_t cost) {
  const auto individual = std::make_shared<Individual>(
      Individual{.test = std::move(test), .reached = {counters.begin(), counters.end()}});
  const auto takeOver = [&](std::shared_ptr<Individual> &holder, std::uint32_t Individual::*tally) {
    if (holder)
      --(*holder.*tally);
    holder = individual;
    ++(*individual.*tally);
  };
  const std::uint8_t level = levelOf(cost);
  for (const Feature &feature : novelFeatures(counters, cost)) {
    const std::size_t index = model::indexOf(feature.counter);
    if (!holders_[feature.counter] || level < levelsToBeat_[index]) {
      takeOver(holders_[feature.counter], &Individual::holdings);
      levelsToBeat_[index] = level - 2;
    }
    if (feature.count > 1)
      takeOver(records_[feature.counter], &Individual::records);
    ceilings_[index] = std::max(ceilings_[index], ceilingOf(counters[index]));
  }
  individuals_.push_back(individual);
  std::erase_if(individuals_, [](const std::shared_ptr<Individual> &other) {
    return other->holdings + other->records == 0;
  });
}

const sequence::Test &Population::pickReaching(model::CounterId counter, Random &random) const {
  constexpr int kMostDraws = 256;
  for (int draw = 0; draw < kMostDraws && model::isSet(counter); ++draw)
    if (const Individual &individual = *random.pick(individuals_);
        individual.reached[model::indexOf(counter)])
      return individual.test;
  return pickMate(random);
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

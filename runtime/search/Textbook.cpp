#include "runtime/search/Textbook.h"

#include <algorithm>

namespace allele::search {
namespace {

// EvoSuite's defaults.
constexpr std::size_t kPopulationSize = 50;
constexpr std::size_t kCrossoverPercent = 75;
constexpr std::size_t kGenerationsPerGoal = 40;

} // namespace

void Textbook::chooseGoal() {
  objective_ = judge_.frontier().select(random_);
  judge_.frontier().focus(objective_);
  if (objective_)
    ++objective_->effort;
  generationCount_ = 0;
  parents_.clear();
  children_.clear();
}

/// A tournament of two.
const sequence::Test &Textbook::select() {
  return parents_[std::min(random_.below(parents_.size()), random_.below(parents_.size()))].test;
}

void Textbook::step() {
  if (!objective_ || !judge_.frontier().isOpen(*objective_) || generationCount_ == kGenerationsPerGoal)
    chooseGoal();

  sequence::Test child;
  if (parents_.empty()) {
    mutator_.drawTest(child, 1 + random_.logarithmic(4));
  } else {
    child = select();
    if (random_.percent(kCrossoverPercent) && crossover_.splice(child, select()))
      child = normalized(child);
    mutator_.setParent(child);
    mutator_.mutate(child, Rates::drawMutation(random_));
  }
  const Fitness fitness = judge_.measure(child, objective_);
  children_.push_back({normalized(child), fitness});
  if (children_.size() < kPopulationSize)
    return;

  std::ranges::sort(children_, {},
                    [](const Member &member) { return std::pair(member.fitness, member.test.nodes.size()); });
  parents_ = std::exchange(children_, {children_.front()});
  ++generationCount_;
}

} // namespace allele::search

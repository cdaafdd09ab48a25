#include "runtime/search/Rates.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace allele::search {
namespace {

/// In the order of the enumeration.
constexpr std::array<double, kOperatorCount> kFirstWeights = {26, 4,  50, 4,  6,  2,  4,
                                                              12, 10, 10, 42, 70, 40, 26};
constexpr std::size_t kChildrenBetweenUpdates = 2048;
/// Gains that each operator is credited with in advance, so that a few real ones do not swing its rate.
constexpr double kInertia = 4;
/// The past fades as new gains come, not as time passes: late in a search they are too rare to learn from.
constexpr double kGainsRemembered = 256;
constexpr double kWidestSwing = 4;

void fillWheel(std::span<Operator> wheel, std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double sum = weights[0];
  std::size_t index = 0;
  for (std::size_t slot = 0; slot < wheel.size(); ++slot) {
    while (sum * static_cast<double>(wheel.size()) < total * (static_cast<double>(slot) + 0.5))
      sum += weights[++index];
    wheel[slot] = static_cast<Operator>(index);
  }
}

} // namespace

Rates::Rates() {
  fillWheel(wheel_, kFirstWeights);
}

Operator Rates::drawMutation(Random &random) {
  static const auto wheel = [] {
    std::array<Operator, 100> slots = {};
    fillWheel(slots, std::span(kFirstWeights).first(static_cast<std::size_t>(Operator::Steer)));
    return slots;
  }();
  return random.pick(wheel);
}

void Rates::credit(Operator used, std::uint64_t cost, bool hasGained) {
  gains_[static_cast<std::size_t>(used)] += hasGained;
  costs_[static_cast<std::size_t>(used)] += static_cast<double>(cost);
  if (++children_ % kChildrenBetweenUpdates == 0)
    update();
}

void Rates::update() {
  const double gains = std::accumulate(gains_.begin(), gains_.end(), 0.0);
  const double costs = std::accumulate(costs_.begin(), costs_.end(), 1.0);
  const double kept = std::min(1.0, kGainsRemembered / (gains + 1));
  std::array<double, kOperatorCount> weights = kFirstWeights;
  for (std::size_t index = 0; index < kOperatorCount; ++index) {
    const double expected = gains * costs_[index] / costs;
    weights[index] *=
        std::clamp((gains_[index] + kInertia) / (expected + kInertia), 1 / kWidestSwing, kWidestSwing);
    gains_[index] *= kept;
    costs_[index] *= kept;
  }
  fillWheel(wheel_, weights);
}

} // namespace allele::search

#include "runtime/app/SolverTurns.h"

namespace allele::app {
namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;
constexpr std::uint64_t kPlateau = kSecond / 20;
/// The solver earns this part of all that the search costs.
constexpr std::uint64_t kPart = 16;
/// It may match a plateau up to this length, and a quarter of a longer one.
constexpr std::uint64_t kMatchedPlateau = 2 * kSecond;
/// While the search still gains, only the cheap questions are asked.
constexpr unsigned kRankAtPlateau = 3;
constexpr unsigned kAnyRank = 99;

} // namespace

std::optional<Consultation> SolverTurns::due(std::uint64_t cost, std::uint64_t lastGain,
                                             bool isSearchStalled) {
  if (std::exchange(lastGain_, lastGain) != lastGain)
    stallAllowance_.reset();
  const std::uint64_t plateau = cost - lastGain;
  if (cost < next_ || (hasSuspicions_ ? cost : plateau) < kPlateau)
    return std::nullopt;
  const bool isStalled = isSearchStalled || isInterrupted_ || plateau > std::max(lastGain, 2 * kPlateau);
  if (isStalled && !isTimed_ && !stallAllowance_)
    stallAllowance_ = std::max(kMatchedPlateau, cost / 4);
  const std::uint64_t earned = hasSuspicions_
                                   ? cost + kMatchedPlateau
                                   : cost / kPart + std::min(plateau, std::max(plateau / 4, kMatchedPlateau));
  const std::uint64_t allowance = std::max(earned - std::min(earned, spent_), stallAllowance_.value_or(0));
  if (allowance == 0)
    return std::nullopt;
  cost_ = cost;
  isInterrupted_ = isStalled;
  return Consultation{.allowance = allowance,
                      .rank = isStalled ? kAnyRank : kRankAtPlateau + (hasSuspicions_ ? 1 : 0)};
}

void SolverTurns::note(const Advice &advice) {
  spent_ += advice.cost;
  isInterrupted_ &= !advice.tests.empty();
  // It stops to have each test tried, and goes on at once.
  next_ = cost_ + (advice.isExhausted ? std::max(kPlateau, cost_ / 8) : advice.tests.empty() ? kPlateau : 0);
  if (stallAllowance_)
    *stallAllowance_ -= advice.isExhausted ? *stallAllowance_ : std::min(*stallAllowance_, advice.cost);
}

} // namespace allele::app

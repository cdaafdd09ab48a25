#include "runtime/oracle/NearMisses.h"

#include "runtime/sequence/Minimizer.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace allele::oracle {
namespace {

using model::SiteKind;
using sequence::Comparison;

constexpr std::size_t kMostTrials = 300;

long double valueOf(SiteKind kind, std::uint64_t bits) {
  if (kind == SiteKind::Floating)
    return std::bit_cast<double>(bits);
  return kind == SiteKind::Unsigned ? static_cast<long double>(bits)
                                    : static_cast<long double>(static_cast<std::int64_t>(bits));
}

std::string spelled(SiteKind kind, std::uint64_t bits) {
  std::array<char, 32> digits{};
  if (kind == SiteKind::Floating)
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), std::bit_cast<double>(bits)).ptr};
  return kind == SiteKind::Unsigned ? std::to_string(bits) : std::to_string(static_cast<std::int64_t>(bits));
}

/// Of the nearest evaluation. What is carried to a test of a flag was compared elsewhere, and would mislead.
std::vector<std::string> operandsOf(SiteKind kind, const sequence::NearMiss &miss,
                                    std::span<const Comparison> comparisons) {
  auto own = comparisons | std::views::filter([&](const Comparison &seen) { return seen.site == miss.site; });
  const auto nearest = std::ranges::min_element(own, {}, [&](const Comparison &seen) {
    const auto gapTo = [&](std::uint64_t other) {
      return std::abs(valueOf(kind, seen.lhs[0]) - valueOf(kind, other));
    };
    return miss.cases.empty() ? gapTo(seen.rhs[0])
                              : std::ranges::min(miss.cases | std::views::transform(gapTo));
  });
  if (nearest == own.end() || kind == SiteKind::Carried)
    return {};
  if (kind == SiteKind::Switch)
    return {spelled(kind, nearest->lhs[0])};
  return {spelled(kind, nearest->lhs[0]), spelled(kind, nearest->rhs[0])};
}

} // namespace

bool refineNearMiss(const model::Program &program, const contracts::Contracts &contracts,
                    sequence::Runner &runner, sequence::NearMiss &miss, std::uint64_t costBudget) {
  const auto distanceOf = [&](const sequence::Test &test) {
    const sequence::Execution &execution = runner.run(test);
    const auto reached = std::ranges::find(execution.distances, miss.site, &sequence::SiteDistance::site);
    return execution.verdict == sequence::Verdict::Passed && execution.calls == test.steps &&
                   reached != execution.distances.end()
               ? reached->distance
               : UINT64_MAX;
  };
  sequence::Test &test = miss.closest.test;
  runner.watch(miss.site, sequence::Watch::Fully, miss.cases);
  const std::uint64_t costBefore = runner.totalCost();
  miss.distance = distanceOf(test);
  if (miss.distance != UINT64_MAX) {
    sequence::Minimizer minimizer(
        program, test,
        [&](sequence::Test &candidate) {
          contracts.enforce(candidate);
          return distanceOf(candidate) <= miss.distance;
        },
        std::min(costBudget / (runner.totalCost() - costBefore + 1), kMostTrials));
    minimizer.minimize();
    test = minimizer.result();
    miss.distance = distanceOf(test);
    miss.operands =
        operandsOf(program.sites[miss.site].kind, miss, runner.run(test, sequence::Depth::Trace).comparisons);
  }
  runner.watch(miss.site, sequence::Watch::Off);

  const sequence::Execution &execution = runner.run(test, sequence::Depth::Observe);
  miss.closest.calls = execution.records;
  for (sequence::CallRecord &record : miss.closest.calls)
    record.observations.clear();
  return miss.distance != UINT64_MAX && execution.calls == test.steps &&
         execution.records.size() == test.steps.size();
}

} // namespace allele::oracle

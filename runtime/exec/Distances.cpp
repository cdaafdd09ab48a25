#include "runtime/exec/Distances.h"

#include "runtime/abi/Abi.h"
#include "runtime/probes/Comparisons.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace allele::exec {
namespace {

using sequence::ComparisonKind;

constexpr std::uint8_t kForever = 255;
constexpr std::uint8_t kBriefly = 12;
constexpr std::size_t kRingSize = 2048;
constexpr std::uint64_t kFarthest = UINT64_MAX - 2; // the search gives the two above it meanings of their own

Distances *current = nullptr;

template <class Number>
std::uint64_t gapBetween(Number lhs, Number rhs) {
  return lhs < rhs ? static_cast<std::uint64_t>(rhs) - lhs : static_cast<std::uint64_t>(lhs) - rhs;
}

/// Orders doubles as integers, so that the gap between two is their distance in ULPs.
std::int64_t ordinalOf(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value);
  return bits < 0 ? INT64_MIN - bits : bits;
}

void forwardBytes(probes::BytesRelation relation, std::string_view lhs, std::string_view rhs) {
  current->noteBytes(
      relation == probes::BytesRelation::Equal ? ComparisonKind::Bytes : ComparisonKind::Substring, lhs, rhs);
}

} // namespace

Distances::Distances(std::span<std::uint8_t> watchBytes)
    : watchBytes_(watchBytes), settings_(watchBytes.size()), cases_(watchBytes.size()),
      places_(watchBytes.size()), touched_(watchBytes.size()), ring_(kRingSize) {
  current = this;
}

Distances::~Distances() {
  std::ranges::fill(watchBytes_, 0);
  current = nullptr;
}

void Distances::watch(model::SiteId site, sequence::Watch watch, std::span<const std::int64_t> cases) {
  constexpr std::array<std::uint8_t, 3> kCountdowns = {0, kBriefly, kForever};
  const std::size_t index = model::indexOf(site);
  watchBytes_[index] = settings_[index] = kCountdowns[static_cast<std::size_t>(watch)];
  cases_[index].assign(cases.begin(), cases.end());
}

void Distances::beginRun(bool isTrace) {
  touchedCount_ = 0;
  comparisonCount_ = 0;
  isTrace_ = isTrace;
  if (isTrace) {
    std::ranges::fill(watchBytes_, kForever);
    probes::listenToBytesComparisons(forwardBytes);
  }
}

void Distances::endRun(sequence::Execution &execution) {
  execution.distances = {touched_.data(), touchedCount_};
  for (const sequence::SiteDistance &touched : execution.distances) {
    const std::size_t index = model::indexOf(touched.site);
    places_[index] = 0;
    watchBytes_[index] = settings_[index];
  }
  if (isTrace_) {
    std::ranges::copy(settings_, watchBytes_.begin());
    probes::listenToBytesComparisons(nullptr);
    if (comparisonCount_ > kRingSize)
      std::ranges::rotate(ring_, ring_.begin() + static_cast<std::ptrdiff_t>(comparisonCount_ % kRingSize));
  }
  execution.comparisons = {ring_.data(), std::min(comparisonCount_, kRingSize)};
}

sequence::Comparison &Distances::nextComparison() {
  return ring_[comparisonCount_++ % kRingSize];
}

inline void Distances::note(const std::uint8_t *site, ComparisonKind kind, std::uint64_t lhs,
                            std::uint64_t rhs, std::uint64_t gap) {
  const std::size_t index = site - watchBytes_.data();
  const std::uint64_t distance = std::min(gap, kFarthest - 1) + 1;
  if (places_[index] == 0) {
    touched_[touchedCount_] = {static_cast<model::SiteId>(index), distance};
    places_[index] = ++touchedCount_;
  } else {
    std::uint64_t &closest = touched_[places_[index] - 1].distance;
    closest = std::min(closest, distance);
  }
  watchBytes_[index] -= watchBytes_[index] != kForever;
  if (isTrace_) [[unlikely]] {
    sequence::Comparison &comparison = nextComparison();
    comparison.site = static_cast<model::SiteId>(index);
    comparison.kind = kind;
    comparison.lhs[0] = lhs;
    comparison.rhs[0] = rhs;
  }
}

void Distances::noteSwitch(const std::uint8_t *site, std::int64_t value) {
  std::uint64_t gap = kFarthest;
  for (const std::int64_t open : cases_[site - watchBytes_.data()])
    gap = std::min(gap, gapBetween(value, open));
  note(site, ComparisonKind::Switch, value, 0, gap);
}

void Distances::noteBytes(ComparisonKind kind, std::string_view lhs, std::string_view rhs) {
  sequence::Comparison &comparison = nextComparison();
  comparison.site = model::kNo<model::SiteId>;
  comparison.kind = kind;
  comparison.lhsSize = lhs.copy(reinterpret_cast<char *>(comparison.lhs.data()), sizeof comparison.lhs);
  comparison.rhsSize = rhs.copy(reinterpret_cast<char *>(comparison.rhs.data()), sizeof comparison.rhs);
}

} // namespace allele::exec

using allele::exec::current;
using allele::exec::gapBetween;
using allele::sequence::ComparisonKind;

void __allele_compare_signed(const uint8_t *site, int64_t lhs, int64_t rhs) {
  current->note(site, ComparisonKind::Integer, lhs, rhs, gapBetween(lhs, rhs));
}

void __allele_compare_unsigned(const uint8_t *site, uint64_t lhs, uint64_t rhs) {
  current->note(site, ComparisonKind::Integer, lhs, rhs, gapBetween(lhs, rhs));
}

void __allele_compare_floating(const uint8_t *site, double lhs, double rhs) {
  using allele::exec::ordinalOf;
  current->note(site, ComparisonKind::Floating, std::bit_cast<uint64_t>(lhs), std::bit_cast<uint64_t>(rhs),
                std::isunordered(lhs, rhs) ? allele::exec::kFarthest
                                           : gapBetween(ordinalOf(lhs), ordinalOf(rhs)));
}

void __allele_compare_carried(const uint8_t *site) {
  __allele_compare_signed(site, static_cast<int64_t>(__allele_carried[0]),
                          static_cast<int64_t>(__allele_carried[1]));
}

void __allele_switch(const uint8_t *site, int64_t value) {
  current->noteSwitch(site, value);
}

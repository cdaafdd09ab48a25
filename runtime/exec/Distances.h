// The other end of the probes' hooks: measures branch distances, and traces comparisons.
#pragma once

#include "runtime/sequence/Runner.h"

#include <vector>

namespace allele::exec {

/// There is one per process. A site's watch byte counts down the evaluations that are still measured in this
/// run, so that an open branch in a hot loop costs little unless it is the current target.
class Distances {
public:
  explicit Distances(std::span<std::uint8_t> watchBytes);
  ~Distances();
  Distances(const Distances &) = delete;
  Distances &operator=(const Distances &) = delete;

  void watch(model::SiteId site, sequence::Watch watch, std::span<const std::int64_t> cases);

  void beginRun(bool isTrace);
  /// Fills in the distances and the comparisons.
  void endRun(sequence::Execution &execution);

  // For the hooks. None of them allocates.
  void note(const std::uint8_t *site, sequence::ComparisonKind kind, std::uint64_t lhs, std::uint64_t rhs,
            std::uint64_t gap);
  void noteSwitch(const std::uint8_t *site, std::int64_t value);
  void noteBytes(sequence::ComparisonKind kind, std::string_view lhs, std::string_view rhs);

private:
  sequence::Comparison &nextComparison();

  std::span<std::uint8_t> watchBytes_;
  std::vector<std::uint8_t> settings_;
  std::vector<std::vector<std::int64_t>> cases_;
  /// For each site, its place in `touched_`, from 1; 0 if this run has not reached it.
  std::vector<std::uint32_t> places_;
  std::vector<sequence::SiteDistance> touched_;
  std::size_t touchedCount_ = 0;
  bool isTrace_ = false;
  std::vector<sequence::Comparison> ring_;
  std::size_t comparisonCount_ = 0;
};

} // namespace allele::exec

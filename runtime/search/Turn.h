#pragma once

#include "runtime/sequence/Runner.h"

namespace allele::search {

/// What is left for one proposer before the search chooses again.
struct Turn {
  /// A turn is short at first, when nearly every test is news, and grows to spread the cost of its trace.
  static constexpr std::uint64_t kFewestRuns = 12;
  static constexpr std::uint64_t kMostRuns = 192;

  const sequence::Runner &runner;
  std::uint64_t number = 0;
  // The runner's totals at which it ends.
  std::uint64_t executionLimit = 0;
  std::uint64_t costLimit = 0;

  /// `overdraft` is for work that is of no use unless it is finished.
  bool mayGoOn(std::uint64_t overdraft = 0) const {
    return runner.executions() < executionLimit && runner.totalCost() < costLimit + overdraft;
  }
};

} // namespace allele::search

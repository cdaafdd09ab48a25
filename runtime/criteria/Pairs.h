// The part of the `defuse` criterion that spans functions and calls: pairs of globals, of fields, and of
// locals whose addresses are taken. It keeps, by address, the last store that the subject's own code made.
#pragma once

#include "runtime/criteria/Ledger.h"

namespace allele::criteria {

class Pairs {
public:
  /// Adds a goal for each pair.
  explicit Pairs(Ledger &ledger);

  void beginRun() { ++run_; }

  // For the hooks, which allocate nothing.
  void define(std::size_t counter, std::uint64_t address, std::uint64_t value);
  void use(std::size_t counter, std::uint64_t address, std::uint64_t value);

private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Access {
    model::FunctionId function;
    std::uint32_t index; // among its function's
  };
  /// The counter of a pair is at its definition's offset plus its use's in `pairs_`.
  struct Place {
    std::uint32_t variable = kNone;
    std::uint32_t offset = 0;
  };
  /// A use mostly sees the same definition again, and its pair need not be looked up twice in a run.
  struct Use {
    Place place;
    std::uint32_t lastDefinition = kNone;
    std::uint32_t run = 0;
  };
  struct Store {
    std::uint64_t address = 0;
    std::uint64_t value = 0;
    std::uint64_t run = 0;
    Place definition;
  };

  void addVariable(std::uint32_t variable, const std::vector<Access> &definitions,
                   const std::vector<Access> &uses);
  model::CounterId addPair(Access definition, Access use);
  Store *find(std::uint64_t address);

  Ledger &ledger_;
  std::vector<Use> places_; // by the code's counters
  std::vector<model::CounterId> pairs_;
  std::vector<Store> stores_;
  std::uint64_t run_ = 0;
};

} // namespace allele::criteria

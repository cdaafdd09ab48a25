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

  // For the hooks, which allocate nothing. Inline, since they run at most loads and stores.
  void define(std::size_t counter, std::uint64_t address, std::uint64_t value);
  void use(std::size_t counter, std::uint64_t address, std::uint64_t value);

private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr unsigned kStoreBits = 16;
  static constexpr std::size_t kMostProbes = 16;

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

/// The address's own entry, or else a free one. Null if its neighbourhood is full.
inline Pairs::Store *Pairs::find(std::uint64_t address) {
  // Neighbours in memory stay neighbours here, and so share cache lines.
  const std::size_t home = (address >> 2) + (address >> (kStoreBits + 2)) * 0x9e37;
  for (std::size_t probe = 0; probe < kMostProbes; ++probe)
    if (Store &store = stores_[(home + probe) % (1 << kStoreBits)];
        store.run != run_ || store.address == address)
      return &store;
  return nullptr;
}

inline void Pairs::define(std::size_t counter, std::uint64_t address, std::uint64_t value) {
  if (Store *store = find(address))
    *store = {address, value, run_, places_[counter].place};
}

inline void Pairs::use(std::size_t counter, std::uint64_t address, std::uint64_t value) {
  auto &[use, lastDefinition, run] = places_[counter];
  const Store *store = find(address);
  if (!store || (store->definition.offset == lastDefinition && run == static_cast<std::uint32_t>(run_)))
    return;
  // Another value shows that something unseen has written there since: memcpy, a pointer, or the test itself.
  if (store->run != run_ || store->value != value || store->definition.variable != use.variable ||
      use.variable == kNone)
    return;
  lastDefinition = store->definition.offset;
  run = run_;
  if (const model::CounterId pair = pairs_[lastDefinition + use.offset]; model::isSet(pair))
    ledger_.mark(pair);
}

} // namespace allele::criteria

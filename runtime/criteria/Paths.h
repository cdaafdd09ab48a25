// The `path` criterion: McCabe's basis paths (Watson and McCabe, 1996). A path is one call of a function,
// taken as how often it runs along each arc. No basis is fixed beforehand: a function has a slot for each
// dimension, and any path that is independent of those before it takes the next. So one that cannot be run is
// never waited for.
#pragma once

#include "runtime/criteria/Ledger.h"
#include "runtime/criteria/Span.h"
#include "runtime/sequence/Binder.h"

#include <random>
#include <unordered_map>

namespace allele::criteria {

class Paths {
public:
  /// Adds the slots.
  explicit Paths(Ledger &ledger);

  void beginRun();
  bool hasNews() const { return !news_.empty(); }
  void bind();
  sequence::PathAim aimAt(model::FunctionId function, std::uint64_t seed);
  /// How many arcs of that path some call took, from its start.
  std::uint32_t progress() const { return progress_; }
  void describe(std::vector<sequence::Binding> &bindings) const;

  // For the hooks, which allocate nothing. Each call's arcs lie on one stack, from the place that `top` gave.
  std::uint32_t top() const { return top_; }
  void push(std::size_t counter) {
    stack_[std::min<std::size_t>(top_, kStackSize)] = counter;
    ++top_;
  }
  void unwind(std::uint32_t start) { top_ = start; }
  void end(std::uint32_t start);

private:
  using Path = std::vector<std::uint32_t>; // places in a Basis's arcs
  static constexpr std::size_t kStackSize = 1 << 16;
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// Nodes count from 0, the entry.
  struct Arc {
    model::GoalId goal;
    std::uint32_t from;
    std::uint32_t to; // kNone for the exit, or if it has several
    std::uint64_t hash;
  };
  struct Basis {
    model::FunctionId function;
    std::vector<Arc> arcs;
    model::CounterId firstSlot;
    std::size_t size;
    Span span;
    std::vector<Path> paths;
    std::unordered_map<std::uint64_t, std::size_t> byHash;
  };
  struct Place {
    std::uint32_t basis = kNone;
    std::uint32_t arc = 0;
  };

  void addBasis(model::FunctionId function, std::mt19937_64 &random);
  Path deviate(const Basis &basis, Path path, std::mt19937_64 &random) const;
  model::CounterId slotOf(const Basis &basis, std::size_t path) const;

  Ledger &ledger_;
  std::vector<Basis> bases_;
  std::unordered_map<model::FunctionId, std::uint32_t> basisOf_;
  std::vector<Place> places_; // by the code's counters

  std::vector<std::uint32_t> stack_;
  std::uint32_t top_ = 0;
  Path current_;
  Path news_;
  std::uint32_t newsBasis_ = kNone;
  Path aim_;
  std::uint32_t aimedBasis_ = kNone;
  std::uint32_t progress_ = 0;
};

} // namespace allele::criteria

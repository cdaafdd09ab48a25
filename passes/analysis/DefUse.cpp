#include "passes/analysis/DefUse.h"

#include "passes/analysis/Variables.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

using namespace llvm;

namespace allele::analysis {
namespace {

using model::OutcomeKind;
using ByBlock = DenseMap<const BasicBlock *, SmallVector<Instruction *, 2>>;

struct Reach {
  SmallSetVector<Instruction *, 8> loads;
  bool leaves = false; // it comes to a call, or to the function's end
};

class PairFinder {
public:
  PairFinder(const TiedFunction &function, Plan &plan) : function_(function), plan_(plan) {
    for (Instruction &instruction : instructions(*plan.function))
      if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
        calls_[instruction.getParent()].push_back(&instruction);
  }

  void add(const Track &track) {
    accesses_.clear();
    for (Instruction *access : track.accesses)
      accesses_[access->getParent()].push_back(access);
    if (track.isPrivate)
      addPairs(track);
    else
      addProbes(track);
  }

private:
  /// Follows every path from just after the starts, as far as the next store.
  Reach reachFrom(ArrayRef<const Instruction *> starts) const {
    Reach reach;
    SmallSetVector<const BasicBlock *, 4> pads;
    const auto passes = [&](const BasicBlock *block, const Instruction *start) {
      const auto isAhead = [&](const Instruction *other) { return !start || start->comesBefore(other); };
      const Instruction *store = nullptr;
      for (Instruction *access : accesses_.lookup(block))
        if (!store && isAhead(access) && isa<StoreInst>(access))
          store = access;
        else if (!store && isAhead(access))
          reach.loads.insert(access);
      reach.leaves |= any_of(calls_.lookup(block), [&](const Instruction *call) {
        return isAhead(call) && (!store || call->comesBefore(store));
      });
      if (const auto *invoke = dyn_cast<InvokeInst>(block->getTerminator()); invoke && !store)
        pads.insert(invoke->getUnwindDest());
      return store == nullptr;
    };

    SmallVector<const BasicBlock *> from;
    for (const Instruction *start : starts)
      if (passes(start->getParent(), start))
        from.push_back(start->getParent());
    for (std::size_t padsDone = 0; !from.empty();) {
      const auto isStop = [&](const BasicBlock *block) { return !passes(block, nullptr); };
      reach.leaves |= is_contained(function_.graph.stopsAfter(std::exchange(from, {}), {}, isStop), nullptr);
      for (; padsDone < pads.size(); ++padsDone)
        if (passes(pads[padsDone], nullptr))
          from.push_back(pads[padsDone]);
    }
    return reach;
  }

  /// Clang gives no place to the store of an argument.
  std::pair<std::uint32_t, std::uint32_t> placeOf(const Instruction &access) const {
    const DebugLoc &place = access.getDebugLoc();
    return place && place.getLine() != 0 ? std::pair(place.getLine(), place.getCol())
                                         : std::pair(plan_.model.line, 0U);
  }

  void addPairs(const Track &track) {
    Plan::Local local;
    std::map<std::string, std::uint32_t> outcomes; // a macro has many accesses at one place
    MapVector<Instruction *, std::map<std::uint32_t, std::uint32_t>> byLoad;
    for (Instruction *store : make_filter_range(track.accesses, IsaPred<StoreInst>)) {
      const auto [line, column] = placeOf(*store);
      for (Instruction *load : reachFrom(store).loads) {
        const auto [useLine, useColumn] = placeOf(*load);
        const std::string definition = formatv("{0} {1}:{2}", track.key, line, column);
        const std::string region = formatv("{0} {1}:{2}", definition, useLine, useColumn);
        const auto [entry, isNew] = outcomes.try_emplace(region);
        if (isNew)
          entry->second =
              plan_.add({.kind = OutcomeKind::Pair,
                         .region = region,
                         .line = useLine,
                         .text = model::describePair(track.name, "", line, column, useLine, useColumn),
                         .parents = function_.parentsOf(load->getParent()),
                         .definition = definition,
                         .origins = function_.parentsOf(store->getParent())});
        byLoad[load][local.stores.size()] = entry->second;
      }
      local.stores.push_back(store);
    }
    local.loads.assign(byLoad.begin(), byLoad.end());
    plan_.locals.push_back(std::move(local));
  }

  void addProbes(const Track &track) {
    SmallVector<const Instruction *> outside = {&plan_.function->getEntryBlock().front()};
    for (const auto &[block, calls] : calls_)
      append_range(outside, calls);
    const Reach exposed = track.isLoose ? Reach() : reachFrom(outside);
    DenseMap<const Instruction *, std::uint32_t> places;
    for (Instruction *access : track.accesses) {
      places[access] = probe(track, *access);
      plan_.model.accesses[places[access]].isOpen |= track.isLoose || exposed.loads.contains(access);
    }
    for (Instruction *store : make_filter_range(track.accesses, IsaPred<StoreInst>)) {
      const Reach reach = track.isLoose ? Reach() : reachFrom(store);
      model::VariableAccess &definition = plan_.model.accesses[places[store]];
      definition.isOpen |= reach.leaves;
      for (const Instruction *load : reach.loads)
        definition.feeds.push_back(places[load]);
    }
  }

  /// Gives its place among the function's accesses.
  std::uint32_t probe(const Track &track, Instruction &access) {
    const auto [line, column] = placeOf(access);
    const bool isStore = isa<StoreInst>(access);
    const std::string region = formatv("{0} {1} {2}:{3}", isStore ? "set" : "use", track.key, line, column);
    const auto [entry, isNew] = probes_.try_emplace(region, plan_.model.accesses.size());
    if (isNew)
      plan_.model.accesses.push_back(
          {.outcome = plan_.add({.kind = OutcomeKind::Probe,
                                 .region = region,
                                 .line = line,
                                 .text = track.name,
                                 .parents = function_.parentsOf(access.getParent())}),
           .variable = track.key,
           .column = column,
           .isDefinition = isStore});
    plan_.accesses.push_back({{&access}, plan_.model.accesses[entry->second].outcome});
    return entry->second;
  }

  const TiedFunction &function_;
  Plan &plan_;
  ByBlock calls_;
  ByBlock accesses_; // of the current track
  std::map<std::string, std::uint32_t> probes_;
};

} // namespace

void addDefUse(const TiedFunction &function, SourceText &source, Plan &plan) {
  PairFinder finder(function, plan);
  for (const Track &track : findTracks(plan, source))
    finder.add(track);
}

} // namespace allele::analysis

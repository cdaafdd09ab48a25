#include "passes/analysis/Lines.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/ProfileData/Coverage/CoverageMappingReader.h>

#include <set>

using namespace llvm;
using namespace llvm::coverage;

namespace allele::analysis {
namespace {

/// Has LLVM lay out the segments, each with the number of its region in place of a count.
CoverageData segmentsOf(const Mapping &mapping) {
  FunctionRecord record("", std::vector<StringRef>(mapping.files.begin(), mapping.files.end()));
  // The counts of equal regions would be added up.
  std::set<std::tuple<unsigned, LineColPair, LineColPair, Region::RegionKind>> seen;
  for (const auto [index, region] : enumerate(mapping.regions))
    if (!region.isBranch() && region.Kind != Region::MCDCDecisionRegion &&
        (region.Kind == Region::ExpansionRegion || region.FileID == mapping.regions.front().FileID) &&
        seen.emplace(region.FileID, region.startLoc(), region.endLoc(), region.Kind).second)
      record.pushRegion(region, index, 0);
  std::optional<std::reference_wrapper<IndexedInstrProfReader>> noProfile;
  return cantFail(CoverageMapping::load({}, noProfile))->getCoverageForFunction(record);
}

/// Clang counts a handler once it has made the handler's parameter, which may take a call that can throw.
std::set<unsigned> findHandlerCounters(Function &function) {
  std::set<unsigned> counters;
  for (Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || call->getCalledOperand()->getName() != "__cxa_begin_catch")
      continue;
    const Instruction *next = call;
    while (next && !isa<InstrProfIncrementInst>(next))
      next = isa<InvokeInst>(next) ? &cast<InvokeInst>(next)->getNormalDest()->front() : next->getNextNode();
    if (next)
      counters.insert(cast<InstrProfIncrementInst>(next)->getIndex()->getZExtValue());
  }
  return counters;
}

class LineTier {
public:
  LineTier(const TiedFunction &function, Plan &plan) : function_(function), plan_(plan) {
    for (const Region &region : function.mapping.regions)
      for (const bool side : {true, false})
        if (const std::uint32_t outcome = function.sides.lookup(&region)[side])
          tie(side ? region.Count : region.FalseCount, outcome);
    tie(Counter::getCounter(0), 0);
  }

  std::map<std::uint32_t, BasicBlock *> run() {
    const auto lines = findLines(function_.mapping);
    const std::set<unsigned> handlers = findHandlerCounters(*plan_.function);
    std::map<std::uint32_t, BasicBlock *> entries = {{0, &plan_.function->getEntryBlock()}};
    std::map<std::uint32_t, BasicBlock *> homes;
    std::set<const Region *> deciding;
    for (const auto &[number, regions] : lines)
      deciding.insert(regions.begin(), regions.end());
    for (const Region &region : function_.mapping.regions) {
      const auto increments = function_.mapping.incrementsOf(region.Count);
      const bool isHandler = handlers.contains(region.Count.getCounterID());
      if (increments.empty() || byCounter_.contains(region.Count) ||
          (!isHandler && !deciding.contains(&region)))
        continue;
      const std::uint32_t outcome = addBlock(region, isHandler);
      (isHandler ? entries : homes)[outcome] = increments.front()->getParent();
      if (isHandler)
        function_.graph.addEntry(entries[outcome], outcome);
    }
    for (const auto &[outcome, home] : homes)
      if (auto parents = function_.graph.controllersOf(home, function_.labels); !parents.empty())
        plan_.model.outcomes[outcome].parents = std::move(parents);

    for (const auto &[number, regions] : lines) {
      std::set<std::uint32_t> outcomes;
      for (const Region *region : regions)
        addOutcomes(region->Count, outcomes);
      plan_.model.lines.push_back({number, {outcomes.begin(), outcomes.end()}});
    }
    return entries;
  }

private:
  void tie(Counter counter, std::uint32_t outcome) {
    byCounter_[counter] = outcome;
    byFlow_[function_.counters.of(counter)] = outcome;
  }

  std::uint32_t addBlock(const Region &region, bool isHandler) {
    const std::uint32_t outcome = plan_.add({.kind = model::OutcomeKind::Block,
                                             .region = nameOf(region),
                                             .line = function_.mapping.lineOf(region),
                                             .text = isHandler ? "catch" : "",
                                             .parents = {0}});
    for (InstrProfIncrementInst *increment : function_.mapping.incrementsOf(region.Count))
      plan_.counts.push_back({{increment}, outcome});
    byCounter_[region.Count] = outcome;
    byFlow_.try_emplace(function_.counters.of(region.Count), outcome);
    return outcome;
  }

  /// Those of which one at least is covered exactly when the counter is not zero.
  void addOutcomes(Counter counter, std::set<std::uint32_t> &outcomes) {
    const std::uint64_t flow = function_.counters.of(counter);
    if (flow == 0)
      return;
    if (const auto tied = byCounter_.find(counter); tied != byCounter_.end()) {
      outcomes.insert(tied->second);
    } else if (const auto alike = byFlow_.find(flow); alike != byFlow_.end()) {
      outcomes.insert(alike->second);
    } else if (const BasicBlock *block = function_.counters.blockOf(counter)) {
      for (const std::uint32_t controller : function_.graph.controllersOf(block, function_.labels))
        outcomes.insert(controller);
    } else if (counter.isExpression()) {
      const auto &[kind, lhs, rhs] = function_.mapping.expressions[counter.getExpressionID()];
      addOutcomes(lhs, outcomes);
      if (kind == CounterExpression::Add)
        addOutcomes(rhs, outcomes);
    }
  }

  const TiedFunction &function_;
  Plan &plan_;
  std::map<Counter, std::uint32_t> byCounter_;
  std::map<std::uint64_t, std::uint32_t> byFlow_;
};

} // namespace

std::map<std::uint32_t, std::vector<const Region *>> findLines(const Mapping &mapping) {
  std::map<std::uint32_t, std::vector<const Region *>> lines;
  const CoverageData segments = segmentsOf(mapping);
  if (segments.empty())
    return lines;
  // A copy of this iterator would point into the original.
  const LineCoverageIterator end = LineCoverageIterator(segments).getEnd();
  for (LineCoverageIterator next(segments); next != end; ++next) {
    const LineCoverageStats &line = *next;
    if (!line.isMapped())
      continue;
    std::vector<const Region *> &regions = lines[line.getLine()];
    if (const CoverageSegment *wrapped = line.getWrappedSegment(); wrapped && wrapped->HasCount)
      regions.push_back(&mapping.regions[wrapped->Count]);
    for (const CoverageSegment *segment : line.getLineSegments())
      if (segment->HasCount && segment->IsRegionEntry && !segment->IsGapRegion)
        regions.push_back(&mapping.regions[segment->Count]);
  }
  return lines;
}

std::map<std::uint32_t, BasicBlock *> addLines(const TiedFunction &function, Plan &plan) {
  return LineTier(function, plan).run();
}

} // namespace allele::analysis

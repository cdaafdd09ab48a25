#include "passes/analysis/Plan.h"

#include "passes/analysis/Arcs.h"
#include "passes/analysis/CounterFlow.h"
#include "passes/analysis/Decisions.h"
#include "passes/analysis/DefUse.h"
#include "passes/analysis/Lines.h"
#include "passes/analysis/Receivers.h"
#include "passes/analysis/Seeds.h"
#include "passes/analysis/SourceText.h"
#include "passes/analysis/Symbols.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;
using llvm::coverage::Counter;

namespace allele::analysis {
namespace {

using model::OutcomeKind;

Counter counterOf(const Region &region, bool side) {
  return side ? region.Count : region.FalseCount;
}

bool isFolded(const Region &region) {
  return region.Count.isZero() || region.FalseCount.isZero();
}

Place placeOn(FlowEdge edge) {
  return {edge.first->getTerminator(), edge.second};
}

BasicBlock *targetOf(FlowEdge edge) {
  return edge.first->getTerminator()->getSuccessor(edge.second);
}

/// The one successor of a block that does nothing but count, or null.
BasicBlock *forwardedFrom(BasicBlock *block) {
  return all_of(*block, IsaPred<InstrProfIncrementInst, BranchInst>) ? block->getSingleSuccessor() : nullptr;
}

bool isFirstIncrement(const Instruction &increment) {
  return &*find_if(*increment.getParent(), IsaPred<InstrProfIncrementInst>) == &increment;
}

/// Collects the edges of two-way branches that lead to the block. Fails if anything else does.
bool findFeeders(BasicBlock *block, SmallVectorImpl<FlowEdge> &feeders, bool isForwarded = false) {
  for (BasicBlock *source : predecessors(block)) {
    const auto *branch = dyn_cast<BranchInst>(source->getTerminator());
    if (branch && branch->isConditional())
      feeders.emplace_back(source, branch->getSuccessor(0) == block ? 0 : 1);
    else if (isForwarded || !forwardedFrom(source) || !findFeeders(source, feeders, true))
      return false;
  }
  return !feeders.empty();
}

/// Whether a comparison's result becomes a number or a bool, and not only a choice of path.
bool isUsedAsValue(const Value *condition, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 8;
  return depth < kMaxDepth && any_of(
                                  condition->users(),
                                  [&](const User *user) {
                                    if (isa<PHINode>(user) || match(user, m_Not(m_Value())))
                                      return isUsedAsValue(user, depth + 1);
                                    if (isa<ZExtInst>(user))
                                      return !user->use_empty() && !isa<IntrinsicInst>(user->user_back());
                                    return isa<ReturnInst, StoreInst, CallBase>(user) &&
                                           !isa<IntrinsicInst>(user);
                                  });
}

/// `isValid &= x < y` ends by converting back to bool, which says less than the comparison inside did.
bool combinesFlags(const CmpInst &compare) {
  Value *flag = nullptr;
  return match(compare.getOperand(0), m_BitwiseLogic(m_ZExt(m_Value(flag)), m_ZExt(m_Value()))) &&
         flag->getType()->isIntegerTy(1);
}

/// Whether the branch is part of an `&&` or `||` whose result is kept.
bool shortCircuitsToValue(const Instruction &branch) {
  return branch.isTerminator() && any_of(successors(&branch), [](const BasicBlock *block) {
           const Instruction &first = block->front();
           return isa<PHINode>(first) && first.getType()->isIntegerTy(1) && isUsedAsValue(&first);
         });
}

/// Ties each side of each branch region to the IR. Clang counts one side and derives the other by
/// subtraction, which a saturating byte cannot do, so the derived side needs a place of its own.
class Planner {
public:
  Planner(const Mapping &mapping, SourceText &source, Plan &plan)
      : mapping_(mapping), source_(source), plan_(plan), flow_(*mapping.function), counters_(mapping, flow_) {
  }

  void run(const model::Code &declared) {
    countAt(Counter::getCounter(0), 0);
    for (const Region &region : mapping_.regions)
      if (region.isBranch())
        untied_.push_back(&region);
    for (BasicBlock &block : *mapping_.function)
      if (auto *dispatch = dyn_cast<SwitchInst>(block.getTerminator()))
        tieSwitch(*dispatch);
    for (const Region *region : untied_)
      if (!tieTwoWay(*region))
        tieByFlow(*region);
    for (Instruction &instruction : instructions(*mapping_.function))
      if (auto *compare = dyn_cast<CmpInst>(&instruction))
        addFlag(*compare);
      else if (auto *branch = dyn_cast<BranchInst>(&instruction))
        addCheck(*branch);
    addDecisions(mapping_, source_, sides_, plan_);
    const TiedFunction tied{mapping_, counters_, flow_, labels_, sides_};
    const auto entries = addLines(tied, plan_);
    findParents();
    plan_.model.arcs = findArcs(plan_, flow_, labels_, entries);
    plan_.hasPaths = declared.probed.has(options::Criterion::Path);
    if (declared.probed.has(options::Criterion::DefUse))
      addDefUse(tied, source_, plan_);
    if (declared.probed.has(options::Criterion::Object))
      addReceivers(tied, declared.virtualCalls, plan_);
    noteWhatIsCounted();
  }

private:
  /// One way out of a switch.
  struct Exit {
    FlowEdge edge;
    const Region *region = nullptr;
    bool side = true; // the one that is taken here
    std::optional<std::int64_t> value = std::nullopt;
  };

  std::uint32_t addSide(const Region &region, bool side, BasicBlock *home,
                        std::optional<std::uint32_t> site) {
    const std::uint32_t outcome = plan_.add({.kind = OutcomeKind::Branch,
                                             .region = nameOf(region),
                                             .side = side,
                                             .line = mapping_.lineOf(region),
                                             .text = source_.of(mapping_, region),
                                             .site = site});
    homes_[outcome] = home;
    sides_[&region][side] = outcome;
    return outcome;
  }

  /// Makes one condition of the outcomes from `first` on.
  Plan::Condition &addCondition(std::uint32_t first) {
    for (model::Outcome &outcome : drop_begin(plan_.model.outcomes, first))
      outcome.condition = plan_.conditions.size();
    return plan_.conditions.emplace_back(Plan::Condition{.outcome = first});
  }

  void countAt(Counter counter, std::uint32_t outcome) {
    for (InstrProfIncrementInst *increment : mapping_.incrementsOf(counter))
      plan_.counts.push_back({{increment}, outcome});
  }

  std::uint32_t addSite(unsigned line, const Comparison &comparison) {
    plan_.model.sites.push_back(comparison.site);
    plan_.model.sites.back().line = line;
    return plan_.model.sites.size() - 1;
  }

  /// A region that Clang emits several times keeps one site.
  void observe(Instruction *at, Value *condition, unsigned line, std::optional<std::uint32_t> &site) {
    const std::optional<Comparison> comparison = describeCondition(condition);
    if (!comparison || (site && plan_.model.sites[*site].kind != comparison->site.kind))
      return;
    if (!site)
      site = addSite(line, *comparison);
    const bool isCarriedOut = comparison->lhs && (mapping_.function->getReturnType()->isIntegerTy(1) ||
                                                  isUsedAsValue(condition) || shortCircuitsToValue(*at));
    plan_.observations.push_back({at, *comparison, *site, isCarriedOut});
    observed_.insert(comparison->origin);
  }

  /// Claims the last untied region that fits: a lone case looks like the implicit default before it.
  template <class Predicate>
  const Region *claim(Predicate fits) {
    const auto found = find_if(reverse(untied_), [&](const Region *region) {
      return !isFolded(*region) && region->Kind == Region::BranchRegion && fits(*region);
    });
    if (found == untied_.rend())
      return nullptr;
    const Region *region = *found;
    untied_.erase(std::next(found).base());
    return region;
  }

  std::vector<Exit> exitsOf(SwitchInst &dispatch) {
    std::vector<Exit> exits;
    const auto valueOf = [](const APInt &value) { return value.sextOrTrunc(64).getSExtValue(); };
    for (const auto &label : dispatch.cases())
      exits.push_back({.edge = {dispatch.getParent(), label.getSuccessorIndex()},
                       .value = valueOf(label.getCaseValue()->getValue())});
    // Wide ranges, `case 1 ... 200`, are tested one by one on the way to the default.
    FlowEdge fallback{dispatch.getParent(), 0};
    const APInt *low = nullptr;
    while (match(targetOf(fallback)->getTerminator(),
                 m_Br(m_ICmp(m_Sub(m_Specific(dispatch.getCondition()), m_APInt(low)), m_Value()),
                      m_BasicBlock(), m_BasicBlock()))) {
      exits.push_back({.edge = {targetOf(fallback), 0}, .value = valueOf(*low)});
      fallback = {targetOf(fallback), 1};
    }
    exits.push_back({fallback});

    std::uint64_t caseFlow = 0;
    for (Exit &exit : exits) {
      const auto *increment = dyn_cast<InstrProfIncrementInst>(&targetOf(exit.edge)->front());
      if (!increment)
        continue;
      const Counter counter = Counter::getCounter(increment->getIndex()->getZExtValue());
      exit.region = claim([&](const Region &region) { return region.Count == counter; });
      caseFlow += exit.region ? counters_.of(counter) : 0;
    }
    if (Exit &last = exits.back(); !last.region && caseFlow != 0) {
      last.region = claim([&](const Region &region) { return counters_.of(region.Count) == caseFlow; });
      last.side = false;
    }
    return exits;
  }

  void tieSwitch(SwitchInst &dispatch) {
    const std::vector<Exit> all = exitsOf(dispatch);
    std::vector<Exit> exits;
    copy_if(all, std::back_inserter(exits), [](const Exit &exit) { return exit.region; });
    if (exits.empty())
      return;
    const Comparison comparison = describeSwitch(dispatch);
    const std::uint32_t site = addSite(lineOf(dispatch), comparison);
    plan_.observations.push_back({&dispatch, comparison, site});

    const auto add = [&](const Exit &exit, bool side) {
      const std::uint32_t index = addSide(*exit.region, side, dispatch.getParent(), site);
      model::Outcome &outcome = plan_.model.outcomes[index];
      outcome.caseValue = exit.value;
      if (!exit.side)
        outcome.text = "any case";
      return index;
    };
    const auto count = static_cast<std::uint32_t>(exits.size());
    const auto firstMiss = static_cast<std::uint32_t>(plan_.model.outcomes.size() + count);
    DenseMap<const BasicBlock *, std::uint32_t> takenAt;
    for (const auto [index, exit] : enumerate(exits)) {
      const std::uint32_t taken = takenAt[targetOf(exit.edge)] = add(exit, exit.side);
      const Place place = exit.side ? Place{&targetOf(exit.edge)->front()} : placeOn(exit.edge);
      plan_.counts.push_back({place, taken});
      plan_.misses.push_back({place, firstMiss, count, static_cast<std::uint32_t>(index)});
    }
    for (const Exit &exit : exits)
      add(exit, !exit.side);
    addCondition(firstMiss - count).values = {dispatch.getCondition()};
    // The values of a narrow range share a block.
    for (const Exit &exit : all)
      if (const std::uint32_t taken = takenAt.lookup(targetOf(exit.edge)))
        labels_[exit.edge] = taken;
  }

  bool tieTwoWay(const Region &region) {
    const bool counted = !mapping_.incrementsOf(region.Count).empty();
    const ArrayRef<InstrProfIncrementInst *> increments = mapping_.incrementsOf(counterOf(region, counted));
    if (isFolded(region) || increments.empty())
      return false;
    const bool isSelect = isa<InstrProfIncrementInstStep>(increments.front());
    SmallVector<SmallVector<FlowEdge, 1>, 1> feeders(increments.size());
    for (auto [increment, edges] : zip(increments, feeders))
      if (!isSelect && (!isFirstIncrement(*increment) || !findFeeders(increment->getParent(), edges)))
        return false;

    BasicBlock *home = isSelect ? increments.front()->getParent() : feeders.front().back().first;
    std::array<std::uint32_t, 2> outcomes{};
    for (const bool side : {true, false})
      outcomes[side] = addSide(region, side, home, std::nullopt);
    const Region &written = *mapping_.expansionsOf(region).back();
    Plan::Condition &condition = addCondition(outcomes[true]);
    condition.span = {{written.LineStart, written.ColumnStart}, {written.LineEnd, written.ColumnEnd}};
    if (!isSelect)
      condition.ifTrue = placeOn({home, feeders.front().back().second ^ (counted ? 0 : 1)});
    std::optional<std::uint32_t> site;
    const unsigned line = mapping_.lineOf(region);
    for (auto [increment, edges] : zip(increments, feeders)) {
      if (isSelect) {
        Value *step = increment->getStep();
        if (const auto *widened = dyn_cast<ZExtInst>(step))
          step = widened->getOperand(0);
        plan_.choices.push_back({increment, step, outcomes[true], outcomes[false]});
        condition.values.push_back(step);
        observe(increment, step, line, site);
        continue;
      }
      plan_.counts.push_back({{increment}, outcomes[counted]});
      for (const FlowEdge &edge : edges)
        tieFeeder(edge, edges, outcomes[counted], outcomes[!counted], line, site);
    }
    for (const std::uint32_t outcome : outcomes)
      plan_.model.outcomes[outcome].site = site;
    return true;
  }

  /// `(a ? b : c) && d` has a branch on each of `b` and `c`.
  void tieFeeder(FlowEdge edge, ArrayRef<FlowEdge> all, std::uint32_t counted, std::uint32_t derived,
                 unsigned line, std::optional<std::uint32_t> &site) {
    const FlowEdge opposite{edge.first, 1 - edge.second};
    // In `a ? b || c : d`, a false `b` has not yet decided anything.
    const auto *next = dyn_cast<InstrProfIncrementInst>(&targetOf(opposite)->front());
    if (all.size() > 1 && next && !forwardedFrom(targetOf(opposite)) &&
        targetOf(opposite)->getSinglePredecessor())
      return;
    labels_.try_emplace(edge, counted);
    labels_.try_emplace(opposite, derived);
    plan_.counts.push_back({placeOn(opposite), derived});
    auto *branch = cast<BranchInst>(edge.first->getTerminator());
    plan_.conditions.back().values.push_back(branch->getCondition());
    observe(branch, branch->getCondition(), line, site);
  }

  /// A constant condition, as in `do ... while (0)`, leaves no branch behind. Its side is counted in the
  /// first block that always runs as often as llvm-cov would say.
  void tieByFlow(const Region &region) {
    for (const bool side : {true, false}) {
      const Counter counter = counterOf(region, side);
      if (counter.isZero())
        continue;
      if (const auto increments = mapping_.incrementsOf(counter); !increments.empty()) {
        countAt(counter, addSide(region, side, increments.front()->getParent(), std::nullopt));
        continue;
      }
      BasicBlock *home = counters_.blockOf(counter);
      const std::uint32_t outcome = addSide(region, side, home, std::nullopt);
      if (home)
        plan_.counts.push_back({{&*home->getFirstNonPHIOrDbgOrAlloca()}, outcome});
      else
        plan_.model.outcomes[outcome].isCutOff = counters_.of(counter) == 0 && flow_.canAlwaysEnd();
    }
  }

  unsigned lineOf(const Instruction &instruction) const {
    const DebugLoc &location = instruction.getDebugLoc();
    return location && location.getLine() != 0 ? location.getLine() : plan_.model.line;
  }

  void addFlag(CmpInst &compare) {
    if (isPartOfCheck(compare) || !isUsedAsValue(&compare) || combinesFlags(compare))
      return;
    const std::optional<Comparison> comparison = describeCondition(&compare);
    if (!comparison || comparison->origin != &compare || observed_.contains(&compare))
      return;
    std::optional<std::uint32_t> site;
    observe(compare.getNextNode(), &compare, lineOf(compare), site);
    const auto add = [&](bool side) {
      const std::uint32_t outcome =
          plan_.add({.kind = OutcomeKind::Flag, .side = side, .line = lineOf(compare), .site = site});
      homes_[outcome] = compare.getParent();
      return outcome;
    };
    plan_.choices.push_back({compare.getNextNode(), &compare, add(true), add(false)});
    addCondition(plan_.choices.back().ifTrue).values = {&compare};
  }

  void addCheck(BranchInst &branch) {
    if (const std::optional<Comparison> comparison = describeCheck(branch))
      plan_.observations.push_back({&branch, *comparison, addSite(lineOf(branch), *comparison)});
  }

  void noteWhatIsCounted() {
    const auto note = [&](std::uint32_t first, std::uint32_t count) {
      for (model::Outcome &outcome : MutableArrayRef(plan_.model.outcomes).slice(first, count))
        outcome.isCounted = true;
    };
    for (const Plan::Count &count : plan_.counts)
      note(count.outcome, 1);
    for (const Plan::Choice &choice : plan_.choices)
      note(choice.ifTrue, 2);
    for (const Plan::Misses &misses : plan_.misses)
      note(misses.first, misses.count);
    for (const Plan::Vectors &vectors : plan_.vectors)
      note(vectors.first, vectors.count);
  }

  void findParents() {
    std::vector<model::Outcome> &outcomes = plan_.model.outcomes;
    for (const auto &[index, home] : homes_) {
      model::Outcome &outcome = outcomes[index];
      outcome.parents = flow_.controllersOf(home, labels_);
      // A loop's condition depends on itself, which is no way to get there.
      std::erase_if(outcome.parents, [&](std::uint32_t parent) {
        return parent != 0 && outcomes[parent].region == outcome.region;
      });
      if (outcome.parents.empty())
        outcome.parents = {0};
    }
    for (const BasicBlock &block : *mapping_.function)
      if (any_of(block, [](const Instruction &instruction) {
            return isa<StoreInst, ReturnInst, CallBase>(instruction) &&
                   !isa<InstrProfInstBase>(instruction) && !isPartOfCheck(instruction);
          }))
        plan_.controllers[&block] = flow_.controllersOf(&block, labels_);
  }

  const Mapping &mapping_;
  SourceText &source_;
  Plan &plan_;
  FlowGraph flow_;
  CounterFlow counters_;
  std::vector<const Region *> untied_;
  Sides sides_;
  DenseMap<FlowEdge, std::uint32_t> labels_;
  DenseMap<std::uint32_t, BasicBlock *> homes_; // where each outcome is decided
  DenseSet<const Value *> observed_;
};

Plan makePlan(const Mapping &mapping, SourceText &source, const Module &module, const model::Code &declared) {
  Plan plan{.function = mapping.function};
  const Region &body = mapping.regions.front();
  const std::size_t start = mapping.profileName.find_last_of(":;") + 1;
  const StringRef symbol =
      mapping.function ? mapping.function->getName() : StringRef(mapping.profileName).substr(start);
  plan.model = {.key = mapping.function ? keyOf(*mapping.function) : keyOf(symbol, start != 0, module),
                .name = readableName(symbol),
                .file = mapping.files[body.FileID],
                .line = body.LineStart,
                .column = body.ColumnStart,
                .lastLine = body.LineEnd,
                .isEmitted = mapping.function != nullptr};
  plan.add({.kind = OutcomeKind::Entry, .line = body.LineStart});
  // Clang maps no more than the body of a function that it does not emit.
  if (mapping.function) {
    Planner(mapping, source, plan).run(declared);
    collectSeeds(*mapping.function, plan.model);
  } else {
    for (const auto &[number, regions] : findLines(mapping))
      plan.model.lines.push_back({number, {}});
  }
  return plan;
}

} // namespace

std::vector<Plan> makePlans(Module &module, const model::Code &declared) {
  SourceText source;
  std::vector<Plan> plans;
  for (const Mapping &mapping : readMappings(module))
    plans.push_back(makePlan(mapping, source, module, declared));
  return plans;
}

} // namespace allele::analysis

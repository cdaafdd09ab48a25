#include "driver/solve/Body.h"

#include "driver/solve/Preparation.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::solve {
namespace {

bool isPrivate(const Value &pointer) {
  return all_of(pointer.uses(), [](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst>(user))
      return isPrivate(*user);
    if (const auto *store = dyn_cast<StoreInst>(user))
      return use.getOperandNo() == StoreInst::getPointerOperandIndex() && !store->isAtomic();
    return isa<LoadInst, ICmpInst, MemIntrinsic>(user) || user->isLifetimeStartOrEnd();
  });
}

class Describer {
public:
  Describer(Body &body, function_ref<bool(const CallBase &)> mayWrite) : body_(body), mayWrite_(mayWrite) {
    cycles_.compute(*body.function);
  }

  /// Kahn's algorithm, on the cycle's own blocks and its child cycles, each of which its header stands for.
  Region regionOf(const Cycle *cycle, ArrayRef<const BasicBlock *> blocks) {
    Region region{.header = cycle ? cycle->getHeader() : &body_.function->getEntryBlock()};
    DenseMap<const BasicBlock *, SmallVector<const BasicBlock *, 2>> next;
    DenseMap<const BasicBlock *, unsigned> waitingFor;
    for (const BasicBlock *block : blocks)
      for (const BasicBlock *successor : successors(block))
        if (successor != region.header && (!cycle || cycle->contains(successor)))
          if (const BasicBlock *from = partOf(block, cycle), *to = partOf(successor, cycle); from != to) {
            next[from].push_back(to);
            ++waitingFor[to];
          }
    for (SmallVector<const BasicBlock *> ready = {region.header}; !ready.empty();) {
      const BasicBlock *block = ready.pop_back_val();
      if (const Cycle *child = childHolding(block, cycle))
        region.parts.push_back({.loop = std::make_unique<Region>(loopOf(*child))});
      else
        region.parts.push_back({.block = block});
      for (const BasicBlock *successor : reverse(next[block]))
        if (--waitingFor[successor] == 0)
          ready.push_back(successor);
    }
    return region;
  }

private:
  const Cycle *childHolding(const BasicBlock *block, const Cycle *parent) const {
    const Cycle *cycle = cycles_.getCycle(block);
    while (cycle != parent && cycle->getParentCycle() != parent)
      cycle = cycle->getParentCycle();
    return cycle == parent ? nullptr : cycle;
  }

  const BasicBlock *partOf(const BasicBlock *block, const Cycle *parent) const {
    const Cycle *child = childHolding(block, parent);
    return child ? child->getHeader() : block;
  }

  Region loopOf(const Cycle &cycle) {
    const SmallVector<const BasicBlock *> blocks(cycle.blocks());
    Region loop = regionOf(&cycle, blocks);
    loop.hasSideEntries = !cycle.isReducible();
    for (const BasicBlock *block : blocks)
      for (const Instruction &instruction : *block) {
        if (any_of(instruction.users(),
                   [&](const User *user) { return !cycle.contains(cast<Instruction>(user)->getParent()); }))
          loop.results.push_back(&instruction);
        addEffects(instruction, loop);
      }
    return loop;
  }

  void addEffects(const Instruction &instruction, Region &loop) const {
    if (const Value *pointer = writtenBy(instruction)) {
      const auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(pointer, 0));
      if (!body_.privates.contains(local))
        loop.writesShared = true;
      else if (!is_contained(loop.writtenPrivates, local))
        loop.writtenPrivates.push_back(local);
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      loop.mayRelease |= mayWrite_(*call) || isa<InvokeInst>(call);
      loop.writesShared |= loop.mayRelease;
    } else {
      loop.writesShared |= instruction.mayWriteToMemory();
    }
  }

  Body &body_;
  function_ref<bool(const CallBase &)> mayWrite_;
  CycleInfo cycles_;
};

void addDeadEdges(Instruction &terminator, LazyValueInfo &values, Ranges &ranges) {
  const BasicBlock *block = terminator.getParent();
  if (const auto *branch = dyn_cast<BranchInst>(&terminator); branch && branch->isConditional()) {
    const auto *compare = dyn_cast<ICmpInst>(branch->getCondition());
    const auto *known = dyn_cast_or_null<ConstantInt>(
        compare ? values.getPredicateAt(compare->getPredicate(), compare->getOperand(0),
                                        compare->getOperand(1), &terminator, /*UseBlockValue=*/true)
                : values.getConstant(branch->getCondition(), &terminator));
    if (known && branch->getSuccessor(0) != branch->getSuccessor(1))
      ranges.deadEdges.insert({block, branch->getSuccessor(known->isOne() ? 1 : 0)});
  } else if (const auto *dispatch = dyn_cast<SwitchInst>(&terminator)) {
    const ConstantRange range = values.getConstantRange(dispatch->getCondition(), &terminator, false);
    Blocks live;
    std::uint64_t labelled = 0;
    for (const auto &label : dispatch->cases())
      if (range.contains(label.getCaseValue()->getValue())) {
        live.insert(label.getCaseSuccessor());
        ++labelled;
      }
    if (range.isSizeLargerThan(labelled))
      live.insert(dispatch->getDefaultDest());
    for (const BasicBlock *successor : successors(block))
      if (!live.contains(successor))
        ranges.deadEdges.insert({block, successor});
  }
}

} // namespace

Blocks leadingTo(SmallVector<const BasicBlock *> ends) {
  Blocks blocks;
  while (!ends.empty())
    if (const BasicBlock *block = ends.pop_back_val(); blocks.insert(block).second)
      append_range(ends, predecessors(block));
  return blocks;
}

Body describe(Function &function, function_ref<bool(const CallBase &)> mayWrite) {
  Body body{.function = &function};
  for (const Instruction &instruction : function.getEntryBlock())
    if (const auto *local = dyn_cast<AllocaInst>(&instruction); local && isPrivate(*local))
      body.privates.insert(local);
  SmallVector<const BasicBlock *> blocks(make_pointer_range(function));
  body.whole = Describer(body, mayWrite).regionOf(nullptr, blocks);
  erase_if(blocks, [](const BasicBlock *block) { return !isa<ReturnInst>(block->getTerminator()); });
  body.returning = leadingTo(blocks);
  return body;
}

Ranges findRanges(Function &function, TargetLibraryInfo &library) {
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  LazyValueInfo values(&assumptions, &function.getDataLayout());
  Ranges ranges;
  for (BasicBlock &block : function)
    addDeadEdges(*block.getTerminator(), values, ranges);
  for (const Loop *loop : loops.getLoopsInPreorder())
    for (PHINode &phi : loop->getHeader()->phis())
      if (phi.getType()->isIntegerTy()) {
        const SCEV *series = evolution.getSCEV(&phi);
        ranges.ofLoopVariables.try_emplace(&phi, values.getConstantRange(&phi, &phi, /*UndefAllowed=*/false)
                                                     .intersectWith(evolution.getUnsignedRange(series))
                                                     .intersectWith(evolution.getSignedRange(series)));
      }
  return ranges;
}

} // namespace allele::solve

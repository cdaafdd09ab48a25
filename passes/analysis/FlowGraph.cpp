#include "passes/analysis/FlowGraph.h"

#include "passes/analysis/Comparison.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>
#include <random>
#include <set>

using namespace llvm;

namespace allele::analysis {
namespace {

/// What the way into a block says about the branches ahead.
struct Facts {
  ConstantInt *destination = nullptr; // in the cleanup slot
  Value *condition = nullptr;
  bool isTrue = false;

  auto operator<=>(const Facts &) const = default;

  std::optional<bool> evaluate(Value *value) const {
    bool isNegated = false;
    value = stripNegations(value, isNegated);
    if (const auto *constant = dyn_cast<ConstantInt>(value))
      return constant->isOne() != isNegated;
    return value == condition ? std::optional(isTrue != isNegated) : std::nullopt;
  }
};

/// Whether a branch tests the value after a join: as a phi, or through one.
bool isTestedAfterJoin(const Value *value, bool hasJoined, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 16;
  return depth < kMaxDepth &&
         any_of(
             value->users(),
             [&](const User *user) {
               if (isa<BranchInst>(user))
                 return hasJoined;
               return isa<PHINode, BinaryOperator>(user) &&
                      isTestedAfterJoin(user, hasJoined || isa<PHINode>(user), depth + 1);
             });
}

/// Before it runs a scope's cleanups, Clang stores where to go next in a slot that only switches read.
bool isCleanupSlot(const Instruction &slot) {
  const auto isSwitchedOn = [](const User *user) {
    return isa<LoadInst>(user) && user->hasOneUse() && isa<SwitchInst>(user->user_back());
  };
  return isa<AllocaInst>(slot) && any_of(slot.users(), isSwitchedOn) &&
         all_of(slot.users(), [&](const User *user) {
           const auto *store = dyn_cast<StoreInst>(user);
           return store ? isa<ConstantInt>(store->getValueOperand()) : isSwitchedOn(user);
         });
}

/// Follows edges, and keeps only the facts that a later branch needs.
class Walker {
public:
  explicit Walker(Function &function) {
    for (Instruction &instruction : function.getEntryBlock())
      if (isCleanupSlot(instruction))
        slot_ = &instruction;
    if (!slot_)
      return;
    SmallVector<const BasicBlock *> pending;
    for (User *user : slot_->users())
      if (auto *store = dyn_cast<StoreInst>(user))
        stored_[store->getParent()] = cast<ConstantInt>(store->getValueOperand());
      else
        pending.push_back(cast<Instruction>(user)->getParent());
    while (!pending.empty())
      if (const BasicBlock *block = pending.pop_back_val();
          !stored_.contains(block) && needsSlot_.insert(block).second)
        append_range(pending, predecessors(block));
  }

  /// The facts at the far end, or nothing if the edge is not taken.
  std::optional<Facts> follow(FlowEdge edge, Facts facts) const {
    Instruction *terminator = edge.first->getTerminator();
    BasicBlock *target = terminator->getSuccessor(edge.second);
    if (target->isEHPad() || trapOf(*target))
      return std::nullopt;
    if (ConstantInt *destination = stored_.lookup(edge.first))
      facts.destination = destination;

    if (auto *dispatch = dyn_cast<SwitchInst>(terminator); dispatch && facts.destination) {
      const auto *load = dyn_cast<LoadInst>(dispatch->getCondition());
      if (load && load->getPointerOperand() == slot_ &&
          dispatch->findCaseValue(facts.destination)->getSuccessorIndex() != edge.second)
        return std::nullopt;
    }
    if (auto *branch = dyn_cast<BranchInst>(terminator); branch && branch->isConditional()) {
      const bool isTrue = edge.second == 0;
      if (facts.evaluate(branch->getCondition()) == !isTrue)
        return std::nullopt;
      bool isNegated = false;
      Value *condition = stripNegations(branch->getCondition(), isNegated);
      if (!isa<Constant>(condition) && isTestedAfterJoin(condition, false))
        facts = {facts.destination, condition, isTrue != isNegated};
      else if (condition == facts.condition)
        facts = {facts.destination};
    }
    if (auto *phi = dyn_cast<PHINode>(&target->front());
        phi && phi->getType()->isIntegerTy(1) && !isPartOfCheck(*phi)) {
      const std::optional<bool> value = facts.evaluate(phi->getIncomingValueForBlock(edge.first));
      facts = value && isTestedAfterJoin(phi, true) ? Facts{facts.destination, phi, *value}
                                                    : Facts{facts.destination};
    }
    if (!needsSlot_.contains(target))
      facts.destination = nullptr;
    return facts;
  }

private:
  Instruction *slot_ = nullptr;
  DenseMap<const BasicBlock *, ConstantInt *> stored_;
  DenseSet<const BasicBlock *> needsSlot_;
};

} // namespace

FlowGraph::FlowGraph(Function &function) {
  explore(function);
  circulate();
  findControllers();
  addEntry(&function.getEntryBlock(), 0);
}

void FlowGraph::explore(Function &function) {
  const Walker walker(function);
  std::map<std::pair<BasicBlock *, Facts>, unsigned> known;
  std::vector<Facts> factsAt;
  const auto nodeFor = [&](BasicBlock *block, const Facts &facts, int parent) {
    const auto [entry, isNew] = known.try_emplace({block, facts}, nodes_.size());
    if (isNew) {
      nodes_.push_back({.block = block, .parent = parent});
      factsAt.push_back(facts);
      copies_[block].push_back(entry->second);
    }
    return entry->second;
  };

  for (BasicBlock &block : function)
    if (block.isEntryBlock() || block.isEHPad())
      nodeFor(&block, {}, -1);
  for (unsigned from = 0; from < nodes_.size(); ++from) {
    BasicBlock *block = nodes_[from].block;
    const Instruction *terminator = block->getTerminator();
    for (unsigned successor = 0; successor < terminator->getNumSuccessors(); ++successor)
      if (const std::optional<Facts> facts = walker.follow({block, successor}, factsAt[from])) {
        const unsigned to = nodeFor(terminator->getSuccessor(successor), *facts, static_cast<int>(from));
        nodes_[from].arcs.push_back({to, successor});
      }
  }
}

/// Exits and the arcs outside the spanning forest carry random amounts; conservation settles the rest.
void FlowGraph::circulate() {
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed): output must repeat
  std::vector<std::uint64_t> inflow(nodes_.size());
  std::vector<bool> hasForestArc(nodes_.size());
  for (auto [index, node] : enumerate(nodes_)) {
    if (node.arcs.empty())
      node.flow = random();
    for (const Arc &arc : node.arcs) {
      if (nodes_[arc.node].parent == static_cast<int>(index) && !hasForestArc[arc.node]) {
        hasForestArc[arc.node] = true;
        continue;
      }
      const std::uint64_t amount = random();
      node.flow += amount;
      inflow[arc.node] += amount;
    }
  }
  for (std::size_t index = nodes_.size(); index-- > 0;)
    if (const Node &node = nodes_[index]; node.parent >= 0)
      nodes_[node.parent].flow += node.flow - inflow[index];
}

bool FlowGraph::canAlwaysEnd() const {
  std::vector<bool> ends(nodes_.size());
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (std::size_t index = nodes_.size(); index-- > 0;)
      if (const auto &arcs = nodes_[index].arcs;
          !ends[index] && (arcs.empty() || any_of(arcs, [&](const Arc &arc) { return ends[arc.node]; })))
        ends[index] = hasGrown = true;
  return !is_contained(ends, false);
}

/// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", on the reversed graph.
/// The index past the last node is the exit. A loop that nothing leaves is given an arc to it.
std::vector<unsigned> FlowGraph::postDominators() const {
  const auto exit = static_cast<unsigned>(nodes_.size());
  constexpr unsigned kUnknown = -1;
  std::vector<SmallVector<unsigned, 2>> sources(exit);
  for (unsigned from = 0; from < exit; ++from)
    for (const Arc &arc : nodes_[from].arcs)
      sources[arc.node].push_back(from);

  std::vector<unsigned> dominator(exit + 1, kUnknown);
  std::vector<unsigned> postOrder;
  std::vector<unsigned> rank(exit + 1, exit);
  std::vector<bool> isSeen(exit);
  std::vector<bool> leaves(exit);
  const auto searchFrom = [&](unsigned last) {
    leaves[last] = isSeen[last] = true;
    for (SmallVector<unsigned> path{last}; !path.empty();) {
      const unsigned node = path.back();
      if (sources[node].empty()) {
        rank[node] = postOrder.size();
        postOrder.push_back(path.pop_back_val());
      } else if (const unsigned source = sources[node].pop_back_val(); !isSeen[source]) {
        isSeen[source] = true;
        path.push_back(source);
      }
    }
  };
  for (unsigned node = 0; node < exit; ++node)
    if (nodes_[node].arcs.empty())
      searchFrom(node);
  for (unsigned node = exit; node-- > 0;)
    if (!isSeen[node])
      searchFrom(node);

  const auto meet = [&](unsigned left, unsigned right) {
    while (left != right) {
      unsigned &lower = rank[left] < rank[right] ? left : right;
      lower = dominator[lower];
    }
    return left;
  };
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (const unsigned node : reverse(postOrder)) {
      unsigned common = leaves[node] ? exit : kUnknown;
      for (const Arc &arc : nodes_[node].arcs)
        if (dominator[arc.node] != kUnknown)
          common = common == kUnknown ? arc.node : meet(common, arc.node);
      hasChanged |= std::exchange(dominator[node], common) != common;
    }
  return dominator;
}

/// Ferrante, Ottenstein and Warren, "The Program Dependence Graph and Its Use in Optimization", section 3.1.
void FlowGraph::findControllers() {
  postDominators_ = postDominators();
  for (unsigned from = 0; from < nodes_.size(); ++from)
    for (const Arc &arc : nodes_[from].arcs)
      for (unsigned node = arc.node; node != postDominators_[from]; node = postDominators_[node])
        nodes_[node].controllers.push_back({from, arc.successor});
}

void FlowGraph::addEntry(const BasicBlock *block, std::uint32_t label) {
  for (const unsigned first : copies_.lookup(block))
    for (unsigned node = first; node < nodes_.size(); node = postDominators_[node])
      nodes_[node].entries.push_back(label);
}

std::uint64_t FlowGraph::flowThrough(const BasicBlock *block) const {
  std::uint64_t flow = 0;
  for (const unsigned node : copies_.lookup(block))
    flow += nodes_[node].flow;
  return flow;
}

std::vector<std::uint32_t> FlowGraph::controllersOf(const BasicBlock *block,
                                                    const DenseMap<FlowEdge, std::uint32_t> &labels) const {
  std::set<std::uint32_t> found;
  DenseSet<unsigned> seen;
  for (SmallVector<unsigned> pending(copies_.lookup(block)); !pending.empty();) {
    const Node &node = nodes_[pending.pop_back_val()];
    found.insert(node.entries.begin(), node.entries.end());
    for (const Arc &arc : node.controllers)
      if (const auto label = labels.find({nodes_[arc.node].block, arc.successor}); label != labels.end())
        found.insert(label->second);
      else if (seen.insert(arc.node).second)
        pending.push_back(arc.node);
  }
  return {found.begin(), found.end()};
}

std::vector<const BasicBlock *> FlowGraph::stopsAfter(ArrayRef<const BasicBlock *> blocks,
                                                      std::optional<unsigned> successor,
                                                      function_ref<bool(const BasicBlock *)> isStop) const {
  std::vector<const BasicBlock *> stops;
  DenseSet<unsigned> seen;
  SmallVector<unsigned> pending;
  const auto leave = [&](unsigned node, std::optional<unsigned> by) {
    if (nodes_[node].arcs.empty())
      stops.push_back(nullptr);
    for (const Arc &arc : nodes_[node].arcs)
      if (by.value_or(arc.successor) == arc.successor && seen.insert(arc.node).second)
        pending.push_back(arc.node);
  };
  for (const BasicBlock *block : blocks)
    for (const unsigned node : copies_.lookup(block))
      leave(node, successor);
  while (!pending.empty())
    if (const unsigned node = pending.pop_back_val(); isStop(nodes_[node].block))
      stops.push_back(nodes_[node].block);
    else
      leave(node, std::nullopt);
  // A loop that nothing ends is one more way for the function not to go on.
  return stops.empty() ? std::vector<const BasicBlock *>{nullptr} : stops;
}

} // namespace allele::analysis

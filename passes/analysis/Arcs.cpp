#include "passes/analysis/Arcs.h"

#include <llvm/IR/Instructions.h>

#include <set>

using namespace llvm;

namespace allele::analysis {
namespace {

class ArcFinder {
public:
  ArcFinder(const Plan &plan, const FlowGraph &graph, const DenseMap<FlowEdge, std::uint32_t> &labels)
      : outcomes_(plan.model.outcomes), graph_(graph), labels_(labels) {
    for (const Plan::Choice &choice : plan.choices)
      if (outcomes_[choice.ifTrue].kind == model::OutcomeKind::Branch)
        choices_[choice.at->getParent()].push_back(&choice);
    for (auto &[block, choices] : choices_)
      sort(choices, [](const auto *left, const auto *right) { return left->at->comesBefore(right->at); });
    for (const auto &[edge, outcome] : labels)
      branches_[edge.first] = *outcomes_[outcome].condition;
  }

  std::vector<model::Arc> find(const std::map<std::uint32_t, BasicBlock *> &entries) {
    for (const auto &[outcome, block] : entries) {
      if (const std::optional<std::uint32_t> condition = conditionIn(block))
        arcs_.insert({outcome, condition});
      else
        follow(outcome, block, std::nullopt);
    }
    for (const auto &[edge, outcome] : labels_)
      follow(outcome, edge.first, edge.second);
    for (const auto &[block, choices] : choices_)
      for (const auto [index, choice] : enumerate(choices))
        for (const std::uint32_t outcome : {choice->ifTrue, choice->ifFalse}) {
          if (const std::optional<std::uint32_t> condition = conditionIn(block, index + 1))
            arcs_.insert({outcome, condition});
          else
            follow(outcome, block, std::nullopt);
        }
    return {arcs_.begin(), arcs_.end()};
  }

private:
  /// The next one that the block evaluates, after so many that it evaluates without a branch.
  std::optional<std::uint32_t> conditionIn(const BasicBlock *block, std::size_t choicesMade = 0) const {
    if (const auto choices = choices_.find(block);
        choices != choices_.end() && choicesMade < choices->second.size())
      return outcomes_[choices->second[choicesMade]->ifTrue].condition;
    const auto branch = branches_.find(block);
    return branch == branches_.end() ? std::nullopt : std::optional(branch->second);
  }

  void follow(std::uint32_t outcome, const BasicBlock *block, std::optional<unsigned> successor) {
    for (const BasicBlock *stop : graph_.stopsAfter(
             block, successor, [&](const BasicBlock *next) { return conditionIn(next).has_value(); }))
      arcs_.insert({outcome, conditionIn(stop)});
  }

  const std::vector<model::Outcome> &outcomes_;
  const FlowGraph &graph_;
  const DenseMap<FlowEdge, std::uint32_t> &labels_;
  DenseMap<const BasicBlock *, SmallVector<const Plan::Choice *, 1>> choices_;
  DenseMap<const BasicBlock *, std::uint32_t> branches_;
  std::set<model::Arc> arcs_;
};

} // namespace

std::vector<model::Arc> findArcs(const Plan &plan, const FlowGraph &graph,
                                 const DenseMap<FlowEdge, std::uint32_t> &labels,
                                 const std::map<std::uint32_t, BasicBlock *> &entries) {
  return ArcFinder(plan, graph, labels).find(entries);
}

} // namespace allele::analysis

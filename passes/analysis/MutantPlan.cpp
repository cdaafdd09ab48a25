#include "passes/analysis/MutantPlan.h"

#include "passes/analysis/Metadata.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allele::analysis {
namespace {

bool isArithmetic(const Instruction &instruction) {
  // Writing a bit-field takes some of its own.
  return isa<WithOverflowInst>(instruction) ||
         (isa<BinaryOperator>(instruction) && !isPartOfCheck(instruction) &&
          !instruction.getType()->isVectorTy() && !instruction.getType()->isIntegerTy(1) &&
          !instruction.getName().starts_with("bf."));
}

bool isComparison(const Instruction &instruction) {
  return isa<CmpInst>(instruction) && !isPartOfCheck(instruction) &&
         instruction.getName().starts_with("cmp") && !instruction.getType()->isVectorTy();
}

bool equals(const Value *operand, std::int64_t number) {
  if (const auto *real = dyn_cast<ConstantFP>(operand))
    return real->isExactlyValue(static_cast<double>(number));
  const auto *integer = dyn_cast<ConstantInt>(operand);
  return integer && integer->getValue() == static_cast<std::uint64_t>(number);
}

bool fits(const MutantDraft &draft, const Instruction &instruction) {
  const auto *store = dyn_cast<StoreInst>(&instruction);
  const bool isStore = store && store->isSimple() && !isPartOfCheck(*store) &&
                       !store->getPointerOperand()->getName().starts_with("cleanup.") &&
                       !store->getPointerOperand()->getName().starts_with("mcdc.");
  const bool holds = draft.holder == Holder::Comparison   ? isComparison(instruction)
                     : draft.holder == Holder::Arithmetic ? isArithmetic(instruction)
                                                          : isStore || isa<ReturnInst>(instruction);
  switch (draft.change) {
  case Change::Operator:
    return holds;
  case Change::Constant:
    return holds && draft.operand < instruction.getNumOperands() &&
           equals(instruction.getOperand(draft.operand), draft.from);
  case Change::Step:
    return (isArithmetic(instruction) ||
            (isa<GetElementPtrInst>(instruction) && instruction.getNumOperands() == 2)) &&
           isa<ConstantInt, ConstantFP>(instruction.getOperand(1));
  case Change::Unary:
    return isa<UnaryOperator>(instruction) ||
           (isArithmetic(instruction) &&
            (match(instruction.getOperand(0), m_Zero()) || match(&instruction, m_Not(m_Value()))));
  case Change::Call:
    return (isa<MemIntrinsic>(instruction) ||
            (isa<CallInst, InvokeInst>(instruction) && !isa<IntrinsicInst>(instruction))) &&
           instruction.use_empty() && !isPartOfCheck(instruction) &&
           !cast<CallBase>(instruction).doesNotReturn();
  default:
    return isStore && (store->getValueOperand()->getType()->isIntOrPtrTy() ||
                       store->getValueOperand()->getType()->isIEEELikeFPTy());
  }
}

/// Whether it is to a local that is written again or ends before any read. No test could tell its value.
bool isDeadStore(const Instruction &instruction) {
  const auto *store = dyn_cast<StoreInst>(&instruction);
  const auto *local = store ? dyn_cast<AllocaInst>(store->getPointerOperand()) : nullptr;
  if (!local || !isAllocaPromotable(local))
    return false;
  SmallPtrSet<const BasicBlock *, 16> seen;
  for (SmallVector<const Instruction *> pending = {store->getNextNode()}; !pending.empty();) {
    const Instruction *next = pending.pop_back_val();
    while (getLoadStorePointerOperand(next) != local && !next->isTerminator())
      next = next->getNextNode();
    if (isa<LoadInst>(next))
      return false;
    if (next->isTerminator())
      for (const BasicBlock *block : successors(next))
        if (seen.insert(block).second)
          pending.push_back(&block->front());
  }
  return true;
}

class Tier {
public:
  explicit Tier(const Plan &plan) : plan_(plan) {
    const DISubprogram *own = plan.function->getSubprogram();
    for (Instruction &instruction : instructions(*plan.function))
      if (const DebugLoc &location = instruction.getDebugLoc();
          location && own && location->getFile() == own->getFile())
        instructions_.emplace(model::Position{location.getLine(), location.getCol()}, &instruction);
  }

  /// Its `at` is null unless just one place fits.
  TiedMutant tie(const MutantDraft &draft) const {
    TiedMutant tied{.draft = &draft};
    if (draft.change == Change::Logical) {
      tieLogical(tied);
    } else if (draft.change == Change::Negation) {
      const Plan::Condition *condition = conditionIn(draft.condition);
      tied.at = condition && condition->values[0]->getType()->isIntegerTy(1)
                    ? dyn_cast<Instruction>(condition->values[0])
                    : nullptr;
    } else {
      const auto [first, end] = instructions_.equal_range(draft.anchor);
      auto fitting =
          make_filter_range(make_second_range(make_range(first, end)),
                            [&](const Instruction *instruction) { return fits(draft, *instruction); });
      tied.at = hasSingleElement(fitting) && !isDeadStore(**fitting.begin()) ? *fitting.begin() : nullptr;
    }
    return tied;
  }

private:
  const Plan::Condition *conditionIn(const model::Span &span) const {
    auto inside = make_filter_range(plan_.conditions, [&](const Plan::Condition &condition) {
      return condition.span && span.contains(*condition.span);
    });
    return hasSingleElement(inside) && inside.begin()->values.size() == 1 ? &*inside.begin() : nullptr;
  }

  void tieLogical(TiedMutant &tied) const {
    const MutantDraft &draft = *tied.draft;
    for (const bool side : {false, true})
      for (const model::Span &span : draft.exits[side]) {
        const Plan::Condition *exit = conditionIn(span);
        if (!exit || !exit->ifTrue.at)
          return;
        tied.exits[side].push_back(
            {exit->ifTrue.at, side ? *exit->ifTrue.successor : 1 - *exit->ifTrue.successor});
      }
    const Plan::Condition *last = conditionIn(draft.condition);
    const Place &onward = tied.exits[draft.isAnd].back();
    tied.rightOperand = onward.at->getSuccessor(*onward.successor);
    if (!last || !last->ifTrue.at || !tied.rightOperand->phis().empty() || !isa<Instruction>(last->values[0]))
      return;
    tied.at = last->ifTrue.at;
    tied.trueSuccessor = *last->ifTrue.successor;
  }

  const Plan &plan_;
  std::multimap<model::Position, Instruction *> instructions_;
};

/// A call cannot hand its arguments on to a copy of these, or a copy would not do the same.
bool canBeCopied(const Function &function) {
  return !function.isVarArg() && !function.isPresplitCoroutine() &&
         !function.hasFnAttribute(Attribute::Naked) && !function.callsFunctionThatReturnsTwice() &&
         none_of(function, [](const BasicBlock &block) {
           return block.hasAddressTaken() || block.getTerminatingMustTailCall();
         });
}

} // namespace

MutantPlanner::MutantPlanner(Module &module) {
  if (NamedMDNode *metadata = module.getNamedMetadata(kMutantsMetadata)) {
    drafts_ = decodeDrafts(cast<MDString>(metadata->getOperand(0)->getOperand(0))->getString());
    metadata->eraseFromParent();
  }
  llvm::sort(drafts_, [](const MutantDraft &left, const MutantDraft &right) {
    return std::tie(left.file, left.anchor, left.mutant.span, left.change) <
           std::tie(right.file, right.anchor, right.mutant.span, right.change);
  });
}

std::vector<TiedMutant> MutantPlanner::tie(Plan &plan) const {
  model::Function &function = plan.model;
  const auto keyOf = [](const MutantDraft &draft) { return std::tie(draft.file, draft.anchor.line); };
  const auto first = std::ranges::lower_bound(drafts_, std::tie(function.file, function.line), {}, keyOf);
  const auto end = std::ranges::upper_bound(drafts_, std::tie(function.file, function.lastLine), {}, keyOf);
  if (first >= end || !plan.function || !canBeCopied(*plan.function))
    return {};
  const Tier tier(plan);
  std::vector<TiedMutant> mutants;
  for (const MutantDraft &draft : make_range(first, end)) {
    TiedMutant tied = tier.tie(draft);
    if (!tied.at || (tied.at->isTerminator() && draft.change == Change::Negation &&
                     !tied.at->getSuccessor(0)->getSinglePredecessor()))
      continue;
    model::Mutant &mutant = function.mutants.emplace_back(draft.mutant);
    const auto line = std::ranges::lower_bound(function.lines, draft.anchor.line, {}, &model::Line::number);
    mutant.outcome = line == function.lines.end() || line->outcomes.empty() ? 0 : line->outcomes.front();
    for (const Plan::Observation &observation : plan.observations)
      if (observation.comparison.origin == tied.at)
        mutant.site = observation.site;
    mutants.push_back(std::move(tied));
  }
  return mutants;
}

} // namespace allele::analysis

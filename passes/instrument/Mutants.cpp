#include "passes/instrument/Mutants.h"

#include "passes/analysis/Symbols.h"
#include "passes/instrument/Emit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace allele::instrument {
namespace {

using analysis::Change;
using analysis::TiedMutant;

CmpInst::Predicate partnerOf(CmpInst::Predicate predicate) {
  return CmpInst::isEquality(predicate) ? CmpInst::getInversePredicate(predicate)
                                        : CmpInst::getFlippedStrictnessPredicate(predicate);
}

Instruction::BinaryOps partnerOf(Instruction::BinaryOps opcode, bool isSigned) {
  using Op = Instruction;
  const Op::BinaryOps division = isSigned ? Op::SDiv : Op::UDiv;
  const std::pair<Op::BinaryOps, Op::BinaryOps> partners[] = {{Op::Add, Op::Sub},
                                                              {Op::Sub, Op::Add},
                                                              {Op::Mul, division},
                                                              {Op::SDiv, Op::Mul},
                                                              {Op::UDiv, Op::Mul},
                                                              {Op::SRem, division},
                                                              {Op::URem, division},
                                                              {Op::FAdd, Op::FSub},
                                                              {Op::FSub, Op::FAdd},
                                                              {Op::FMul, Op::FDiv},
                                                              {Op::FDiv, Op::FMul},
                                                              {Op::And, Op::Or},
                                                              {Op::Or, Op::And},
                                                              {Op::Xor, Op::Or},
                                                              {Op::LShr, Op::Shl},
                                                              {Op::AShr, Op::Shl},
                                                              {Op::Shl, isSigned ? Op::AShr : Op::LShr}};
  const auto *found = find_if(partners, [&](const auto &pair) { return pair.first == opcode; });
  return found == std::end(partners) ? opcode : found->second;
}

class Inserter {
public:
  Inserter(const TiedMutant &mutant, std::size_t index, AskSwitch ask)
      : mutant_(mutant), draft_(*mutant.draft), at_(*mutant.at), index_(index), ask_(ask),
        builder_(mutant.at) {}

  void insert() {
    switch (draft_.change) {
    case Change::Operator:
      return swapOperator();
    case Change::Step:
      return changeOperand(1, at_.getType()->isFloatingPointTy() ? builder_.CreateFNeg(at_.getOperand(1))
                                                                 : builder_.CreateNeg(at_.getOperand(1)));
    case Change::Constant:
      return changeConstant();
    case Change::Unary:
      return replaceResult([&](Value *) { return at_.getOperand(isa<Constant>(at_.getOperand(0)) ? 1 : 0); });
    case Change::Negation:
      return replaceResult([&](Value *condition) { return builder_.CreateNot(condition); });
    case Change::Logical:
      return swapLogical();
    case Change::Call:
      return skipCall();
    case Change::Store:
      return changeOperand(0, builder_.CreateAlignedLoad(at_.getOperand(0)->getType(), at_.getOperand(1),
                                                         cast<StoreInst>(at_).getAlign()));
    }
  }

private:
  Value *bitsOf(Value *value) {
    Type *type = value->getType();
    return type->isFloatingPointTy()
               ? builder_.CreateBitCast(value, builder_.getIntNTy(type->getPrimitiveSizeInBits()))
           : type->isPointerTy() ? builder_.CreatePtrToInt(value, builder_.getInt64Ty())
                                 : value;
  }

  Value *isOn(Value *differs) {
    const bool compares = isa<CmpInst>(at_) && draft_.change != Change::Negation;
    const auto numberAt = [&](unsigned index) {
      return compares ? builder_.CreateSExtOrTrunc(bitsOf(at_.getOperand(index)), builder_.getInt64Ty())
                      : builder_.getInt64(0);
    };
    Value *lhs = numberAt(0);
    return ask_(builder_, index_, differs, lhs, numberAt(1));
  }

  Value *differ(Value *first, Value *second) {
    Value *bits = bitsOf(first);
    return builder_.CreateICmpNE(bits, bitsOf(second));
  }

  /// Of an operation with a check for overflow, that is its first part.
  Instruction *result() const {
    for (User *user : at_.users())
      if (auto *part = dyn_cast<ExtractValueInst>(user); part && part->getIndices()[0] == 0)
        return part;
    return &at_;
  }

  //   %r = add %a, %b   =>   %r = add %a, %b;  %m = sub %a, %b;  select ask(%r != %m), %m, %r
  void replaceResult(function_ref<Value *(Value *)> mutate) {
    Instruction *original = result();
    const SmallVector<Use *> uses(make_pointer_range(original->uses()));
    builder_.SetInsertPoint(*original->getInsertionPointAfterDef());
    Value *mutated = mutate(original);
    Value *on = on_ ? on_ : isOn(differ(original, mutated));
    Value *chosen = builder_.CreateSelect(on, mutated, original);
    for (Use *use : uses)
      use->set(chosen);
  }

  void changeOperand(unsigned index, Value *mutated) {
    Value *original = at_.getOperand(index);
    at_.setOperand(index, builder_.CreateSelect(isOn(differ(original, mutated)), mutated, original));
  }

  /// A division could trap while the mutant is off.
  Value *compute(Instruction::BinaryOps opcode, Value *lhs, Value *rhs) {
    if (Instruction::isIntDivRem(opcode)) {
      on_ = isOn(builder_.getTrue());
      rhs = builder_.CreateSelect(on_, rhs, ConstantInt::get(rhs->getType(), 1));
    }
    return builder_.CreateBinOp(opcode, lhs, rhs);
  }

  Instruction::BinaryOps opcode() const {
    const auto *checked = dyn_cast<WithOverflowInst>(&at_);
    return checked ? checked->getBinaryOp() : cast<BinaryOperator>(at_).getOpcode();
  }

  void swapOperator() {
    replaceResult([&](Value *) {
      const auto *comparison = dyn_cast<CmpInst>(&at_);
      return comparison ? builder_.CreateCmp(partnerOf(comparison->getPredicate()), at_.getOperand(0),
                                             at_.getOperand(1))
                        : compute(partnerOf(opcode(), draft_.to != 0), at_.getOperand(0), at_.getOperand(1));
    });
  }

  void changeConstant() {
    Type *type = at_.getOperand(draft_.operand)->getType();
    Value *mutated = type->isFloatingPointTy()
                         ? ConstantFP::get(type, static_cast<double>(draft_.to))
                         : builder_.CreateZExtOrTrunc(builder_.getInt64(draft_.to), type);
    if (draft_.holder == analysis::Holder::StoreOrReturn)
      return changeOperand(0, mutated);
    std::array operands = {at_.getOperand(0), at_.getOperand(1)};
    operands[draft_.operand] = mutated;
    replaceResult([&](Value *) {
      const auto *comparison = dyn_cast<CmpInst>(&at_);
      return comparison ? builder_.CreateCmp(comparison->getPredicate(), operands[0], operands[1])
                        : compute(opcode(), operands[0], operands[1]);
    });
  }

  void skipCall() {
    Value *on = isOn(builder_.getTrue());
    auto *invoke = dyn_cast<InvokeInst>(&at_);
    if (!invoke)
      return at_.moveBefore(SplitBlockAndInsertIfElse(on, at_.getIterator(), false)->getIterator());
    BasicBlock *before = at_.getParent();
    BasicBlock *calling = SplitBlock(before, &at_);
    ReplaceInstWithInst(before->getTerminator(), BranchInst::Create(invoke->getNormalDest(), calling, on));
    for (PHINode &phi : invoke->getNormalDest()->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(calling), before);
  }

  void divert(const analysis::Place &edge, BasicBlock *instead) {
    BasicBlock *from = edge.at->getParent();
    BasicBlock *to = edge.at->getSuccessor(*edge.successor);
    BasicBlock *between = BasicBlock::Create(from->getContext(), "", from->getParent(), to);
    edge.at->setSuccessor(*edge.successor, between);
    to->replacePhiUsesWith(from, between);
    builder_.SetInsertPoint(between);
    builder_.CreateCondBr(isOn(builder_.getTrue()), instead, to);
  }

  // In `L && R` as `L || R`, a false L goes on to R, and a true one to R's last branch, as if R were true.
  void swapLogical() {
    auto &last = cast<BranchInst>(at_);
    BasicBlock *evaluating = last.getParent();
    BasicBlock *deciding = SplitBlock(evaluating, &last);
    BasicBlock *skipping = BasicBlock::Create(last.getContext(), "", last.getFunction(), deciding);
    BranchInst::Create(deciding, skipping);
    Value *condition = last.getCondition();
    PHINode *decided = PHINode::Create(condition->getType(), 2, "", deciding->begin());
    condition->replaceUsesWithIf(decided, [&](const Use &use) {
      const auto *user = cast<Instruction>(use.getUser());
      return user == &last || (isa<PHINode>(user) && user->getParent() != evaluating);
    });
    decided->addIncoming(condition, evaluating);
    decided->addIncoming(builder_.getInt1(draft_.isAnd == (mutant_.trueSuccessor == 0)), skipping);
    for (const analysis::Place &exit : mutant_.exits[draft_.isAnd])
      divert(exit, skipping);
    for (const analysis::Place &exit : mutant_.exits[!draft_.isAnd])
      divert(exit, mutant_.rightOperand);
  }

  const TiedMutant &mutant_;
  const analysis::MutantDraft &draft_;
  Instruction &at_;
  std::size_t index_;
  AskSwitch ask_;
  IRBuilder<> builder_;
  Value *on_ = nullptr; // if it had to be asked before the mutated value was there
};

/// A mutant is judged as a build without UBSan would run it.
void removeChecks(Function &function) {
  for (BasicBlock &block : function)
    if (auto *branch = dyn_cast<BranchInst>(block.getTerminator());
        branch && branch->isConditional() && analysis::trapOf(*branch->getSuccessor(1))) {
      Value *passes = branch->getCondition();
      ReplaceInstWithInst(branch, BranchInst::Create(branch->getSuccessor(0)));
      RecursivelyDeleteTriviallyDeadInstructions(passes);
    }
  EliminateUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function))
    MergeBlockIntoPredecessor(&block);
}

void shareLike(const Function &original, GlobalObject &part) {
  const bool isShared = analysis::isShared(original) && original.isWeakForLinker();
  part.setLinkage(isShared ? GlobalValue::LinkOnceODRLinkage : GlobalValue::InternalLinkage);
  if (isShared)
    part.setVisibility(GlobalValue::HiddenVisibility);
  part.setComdat(isShared ? part.getParent()->getOrInsertComdat(part.getName()) : nullptr);
}

} // namespace

void insertMutants(ArrayRef<TiedMutant> mutants, AskSwitch ask) {
  // A logical one needs the branches' final conditions.
  for (const bool isLogical : {false, true})
    for (const auto [index, mutant] : enumerate(mutants))
      if ((mutant.draft->change == Change::Logical) == isLogical)
        Inserter(mutant, index, ask).insert();
}

MutatedCopy makeMutatedCopy(const analysis::Plan &plan, std::vector<TiedMutant> mutants) {
  if (mutants.empty())
    return {};
  Function &original = *plan.function;
  Module &module = *original.getParent();
  // Copies of an inline function share their switches only if they agree on what each means.
  std::uint64_t layout = 0;
  for (const model::Mutant &mutant : plan.model.mutants)
    layout = 31 * layout + idOf("", mutant);
  const std::string suffix = (original.getName() + "." + utohexstr(layout)).str();

  ValueToValueMapTy copies;
  MutatedCopy copy{.function = CloneFunction(&original, copies)};
  copy.function->setName("__allele_mutated." + suffix);
  for (const Attribute::AttrKind kind :
       {Attribute::AlwaysInline, Attribute::MinSize, Attribute::OptimizeForSize})
    copy.function->removeFnAttr(kind);
  copy.function->addFnAttr(Attribute::OptimizeNone);
  copy.function->addFnAttr(Attribute::NoInline);
  copy.switches = emitBytes(module, ALLELE_MUTANTS_SECTION, suffix, mutants.size() + 1);
  shareLike(original, *copy.function);
  shareLike(original, *copy.switches);

  for (TiedMutant &mutant : mutants) {
    mutant.at = cast<Instruction>(copies[mutant.at]);
    mutant.rightOperand = mutant.rightOperand ? cast<BasicBlock>(copies[mutant.rightOperand]) : nullptr;
    for (analysis::Place &exit : concat<analysis::Place>(mutant.exits[0], mutant.exits[1]))
      exit.at = cast<Instruction>(copies[exit.at]);
  }
  insertMutants(mutants,
                [&](IRBuilderBase &builder, std::size_t mutant, Value *differs, Value *lhs, Value *rhs) {
                  return askHook(builder, ALLELE_MUTANT_HOOK,
                                 {builder.CreateInBoundsPtrAdd(copy.switches, builder.getInt64(mutant + 1)),
                                  builder.CreateZExt(differs, builder.getInt32Ty()), lhs, rhs});
                });
  removeChecks(*copy.function);
  return copy;
}

void divertToCopy(Function &original, const MutatedCopy &copy) {
  IRBuilder<> builder(&*original.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *scope = original.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(original.getContext(), scope->getScopeLine(), 0, scope));
  enterColdBlock(builder,
                 builder.CreateIsNotNull(unchecked(builder.CreateLoad(builder.getInt8Ty(), copy.switches))),
                 /*isDeadEnd=*/true);
  CallInst *call =
      builder.CreateCall(copy.function, SmallVector<Value *>(make_pointer_range(original.args())));
  call->setCallingConv(original.getCallingConv());
  call->setAttributes(original.getAttributes().removeFnAttributes(original.getContext()));
  call->addFnAttr(Attribute::get(original.getContext(), "call-inline-cost", "0"));
  if (!original.doesNotReturn())
    ReplaceInstWithInst(
        call->getNextNode(),
        ReturnInst::Create(original.getContext(), call->getType()->isVoidTy() ? nullptr : call));
}

} // namespace allele::instrument

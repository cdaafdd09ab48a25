#include "driver/solve/Preparation.h"

#include "runtime/abi/Abi.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allele::solve {
namespace {

StringRef calleeOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

void markCheck(IRBuilderBase &builder, Value *passes, std::uint64_t check) {
  Module &module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction(kCheckMarker, builder.getVoidTy(), builder.getInt1Ty(),
                                                builder.getInt32Ty()),
                     {passes, builder.getInt32(check)});
}

/// Of a check for null, alignment and size, only the first is about the pointer's value alone.
Value *nullTermOf(Value *passes) {
  Value *left = nullptr;
  Value *right = nullptr;
  if (!match(passes, m_And(m_Value(left), m_Value(right))))
    return match(passes, m_SpecificICmp(CmpInst::ICMP_NE, m_Value(), m_Zero())) ? passes : nullptr;
  Value *term = nullTermOf(left);
  return term ? term : nullTermOf(right);
}

//   br %passes, %on, %trap           call @allele.check(%passes, kind)
// trap:                         =>   br %on
//   call @__allele_check_failed(kind)
void replaceCheck(BranchInst &branch) {
  const Instruction *report =
      branch.isConditional() ? branch.getSuccessor(1)->getTerminator()->getPrevNode() : nullptr;
  if (!report || calleeOf(*report) != "__allele_check_failed")
    return;
  const auto *known = dyn_cast<ConstantInt>(report->getOperand(0));
  const std::uint64_t check = known ? known->getZExtValue() : std::uint64_t{AlleleCheckPointerUse};
  IRBuilder<> builder(&branch);
  builder.SetCurrentDebugLocation(report->getDebugLoc());
  Value *condition = branch.getCondition();
  if (Value *passes = check == AlleleCheckPointerUse ? nullTermOf(condition) : condition;
      passes && check != AlleleCheckPointerOverflow)
    markCheck(builder, passes, check);
  builder.CreateBr(branch.getSuccessor(0));
  branch.eraseFromParent();
}

/// With -fno-builtin, Clang leaves these as calls. They are exact in every C library, and set no errno.
void replaceMathCall(Instruction &instruction) {
  constexpr std::pair<StringLiteral, Intrinsic::ID> kFunctions[] = {{"fabs", Intrinsic::fabs},
                                                                    {"floor", Intrinsic::floor},
                                                                    {"ceil", Intrinsic::ceil},
                                                                    {"trunc", Intrinsic::trunc}};
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getCalledFunction() || !call->getCalledFunction()->isDeclaration() ||
      call->arg_size() != 1 || !call->getType()->isFloatingPointTy() ||
      call->getArgOperand(0)->getType() != call->getType())
    return;
  for (const auto &[name, intrinsic] : kFunctions)
    if (calleeOf(*call) == (name + (call->getType()->isFloatTy() ? "f" : "")).str()) {
      call->setCalledFunction(
          Intrinsic::getOrInsertDeclaration(call->getModule(), intrinsic, call->getType()));
      call->setAttributes({});
    }
}

bool isUnneeded(const Instruction &instruction) {
  const StringRef callee = calleeOf(instruction);
  if (callee.starts_with(ALLELE_MARKER_PREFIX))
    return !is_contained(
        {StringRef(ALLELE_COUNT_MARKER), StringRef(ALLELE_MISS_MARKER), StringRef(kCheckMarker)}, callee);
  return isa<AssumeInst>(instruction) || callee.starts_with("llvm.lifetime.end") ||
         (callee.starts_with("__allele_") && callee != ALLELE_MUTANT_HOOK &&
          instruction.hasMetadata(LLVMContext::MD_nosanitize) &&
          !cast<CallBase>(instruction).doesNotReturn());
}

void dropPromises(Function &function) {
  AttributeMask promises = AttributeFuncs::getUBImplyingAttributes();
  promises.addAttribute(Attribute::NonNull).addAttribute(Attribute::Range).addAttribute(Attribute::Alignment);
  for (const Argument &argument : function.args())
    function.removeParamAttrs(argument.getArgNo(), promises);
  function.removeFnAttr(Attribute::MustProgress);
  for (Instruction &instruction : instructions(function)) {
    instruction.dropPoisonGeneratingMetadata();
    instruction.setMetadata(LLVMContext::MD_loop, nullptr);
    // Fast-math flags stay, as the sign that a result is not IEEE's.
    if (!isa<FPMathOperator>(instruction))
      instruction.dropPoisonGeneratingFlags();
  }
}

/// Without a value to start with, promotion would take whichever suits it for a read that comes first.
void startWithAnything(AllocaInst &local, AllocaInst *isWritten) {
  SmallVector<Instruction *> starts = {&local};
  for (User *user : local.users())
    if (auto *instruction = cast<Instruction>(user); instruction->isLifetimeStartOrEnd())
      starts.push_back(instruction);
  for (User *user : isWritten ? SmallVector<User *>(local.users()) : SmallVector<User *>()) {
    IRBuilder<> builder(cast<Instruction>(user));
    if (isa<LoadInst>(user))
      markCheck(builder, builder.CreateLoad(builder.getInt1Ty(), isWritten), AlleleCheckRead);
    else if (isa<StoreInst>(user))
      builder.CreateStore(builder.getTrue(), isWritten);
  }
  for (Instruction *start : starts) {
    IRBuilder<> builder(start->getNextNode());
    builder.CreateStore(builder.CreateFreeze(PoisonValue::get(local.getAllocatedType())), &local);
    if (isWritten)
      builder.CreateStore(builder.getFalse(), isWritten);
  }
}

void promoteLocals(Function &function, bool tracksReads) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction);
        local && local->getAllocatedType()->isSingleValueType() && isAllocaPromotable(local) &&
        all_of(local->users(), [&](const User *user) {
          return !isa<LoadInst, StoreInst>(user) || getLoadStoreType(user) == local->getAllocatedType();
        }))
      locals.push_back(local);
  for (AllocaInst *local : SmallVector<AllocaInst *>(locals)) {
    IRBuilder<> builder(local);
    AllocaInst *isWritten =
        tracksReads ? locals.emplace_back(builder.CreateAlloca(builder.getInt1Ty())) : nullptr;
    startWithAnything(*local, isWritten);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(locals, dominators);
}

} // namespace

bool canFollow(const Function &function) {
  return !function.callsFunctionThatReturnsTwice() && !function.isPresplitCoroutine() &&
         !function.hasFnAttribute(Attribute::Naked);
}

bool isMarker(const CallBase &call) {
  return calleeOf(call).starts_with(ALLELE_MARKER_PREFIX) || calleeOf(call) == ALLELE_MUTANT_HOOK;
}

const Value *writtenBy(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->isAtomic() ? nullptr : store->getPointerOperand();
  const auto *transfer = dyn_cast<MemIntrinsic>(&instruction);
  return transfer ? transfer->getRawDest() : nullptr;
}

void prepare(Function &function, bool tracksReads) {
  for (BasicBlock &block : function)
    if (auto *branch = dyn_cast<BranchInst>(block.getTerminator()))
      replaceCheck(*branch);
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isUnneeded(instruction)) {
      instruction.replaceAllUsesWith(PoisonValue::get(instruction.getType()));
      instruction.eraseFromParent();
    } else {
      replaceMathCall(instruction);
    }
  EliminateUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function))
    MergeBlockIntoPredecessor(&block);
  dropPromises(function);
  promoteLocals(function, tracksReads);

  // What the probes needed. A load stays, since it may be what a claim is about.
  for (BasicBlock &block : reverse(function))
    for (Instruction &instruction : make_early_inc_range(reverse(block)))
      if (!isa<LoadInst>(instruction) && isInstructionTriviallyDead(&instruction))
        instruction.eraseFromParent();
}

} // namespace allele::solve

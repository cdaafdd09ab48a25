#include "passes/instrument/Hooks.h"

#include "passes/instrument/Emit.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::instrument {
namespace {

using analysis::Plan;

Value *counterOf(IRBuilderBase &builder, GlobalVariable *counters, std::uint32_t outcome) {
  return builder.CreateInBoundsPtrAdd(counters, builder.getInt64(outcome));
}

bool endsPath(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call)
    return call->isMustTailCall() || (call->doesNotReturn() && !isa<IntrinsicInst>(call));
  return isa<ReturnInst>(instruction) && !instruction.getParent()->getTerminatingMustTailCall();
}

/// Its low 64 bits.
Value *bitsOf(IRBuilderBase &builder, Value *value) {
  if (value->getType()->isFloatingPointTy())
    value = builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getPrimitiveSizeInBits()));
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                         : builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

} // namespace

void callHook(IRBuilderBase &builder, const Twine &name, ArrayRef<Value *> arguments) {
  emitQuietCall(builder, name, arguments)->addFnAttr(Attribute::WillReturn);
}

PathHooks::PathHooks(const Plan &plan, GlobalVariable *counters) : plan_(plan) {
  if (!plan.hasPaths)
    return;
  IRBuilder<> builder(&*plan.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  CallInst *start = builder.CreateCall(plan.function->getParent()->getOrInsertFunction(
                                           "__allele_path_begin", builder.getInt32Ty(), builder.getPtrTy()),
                                       counters);
  start->setDoesNotThrow();
  start->setOnlyAccessesInaccessibleMemory();
  start_ = unchecked(start);
  for (Instruction &instruction : instructions(*plan.function))
    if (endsPath(instruction)) {
      builder.SetInsertPoint(&instruction);
      callHook(builder, "__allele_path_end", start_);
    }
}

void PathHooks::mark(IRBuilderBase &builder, std::uint32_t outcome, Value *counter) const {
  if (!start_ || outcome == 0 ||
      !std::ranges::binary_search(plan_.model.arcs, outcome, {}, &model::Arc::outcome))
    return;
  if (plan_.model.outcomes[outcome].kind == model::OutcomeKind::Block)
    callHook(builder, "__allele_path_restart", {start_, counter});
  else
    callHook(builder, "__allele_path_arc", counter);
}

//   x = 1;          x = 1; latest = 0;
//   if (c)          if (c)
//     x = 2;   =>     x = 2, latest = 1;
//   use(x);         ++counters[(int[]){first pair, second pair}[latest]]; use(x);
void markLocals(const Plan &plan, GlobalVariable *counters,
                function_ref<void(IRBuilderBase &, Value *)> count) {
  for (const Plan::Local &local : plan.locals) {
    IRBuilder<> builder(&plan.function->getEntryBlock().front());
    Type *type = builder.getInt32Ty();
    Value *latest = builder.CreateAlloca(type);
    builder.SetInsertPoint(&*plan.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    unchecked(builder.CreateStore(builder.getInt32(local.stores.size()), latest));
    for (const auto [index, store] : enumerate(local.stores)) {
      builder.SetInsertPoint(store);
      unchecked(builder.CreateStore(builder.getInt32(index), latest));
    }
    for (const auto &[load, pairs] : local.loads) {
      builder.SetInsertPoint(load);
      // A load that no store has reached counts for the entry, which has run in any case.
      std::vector<std::uint32_t> outcomes(local.stores.size() + 1);
      for (const auto &[store, outcome] : pairs)
        outcomes[store] = outcome;
      GlobalVariable *table = emitData(*plan.function->getParent(), "__allele_pairs",
                                       ConstantDataArray::get(builder.getContext(), outcomes));
      Value *cell = builder.CreateInBoundsGEP(type, table, unchecked(builder.CreateLoad(type, latest)));
      count(builder, builder.CreateInBoundsPtrAdd(counters, unchecked(builder.CreateLoad(type, cell))));
    }
  }
}

void markAccesses(const Plan &plan, GlobalVariable *counters) {
  for (const auto &[place, outcome] : plan.accesses) {
    IRBuilder<> builder(place.at->getNextNode());
    const bool isStore = isa<StoreInst>(place.at);
    callHook(builder, isStore ? "__allele_define" : "__allele_use",
             {counterOf(builder, counters, outcome), bitsOf(builder, getLoadStorePointerOperand(place.at)),
              bitsOf(builder, isStore ? place.at->getOperand(0) : place.at)});
  }
}

void markReceivers(const Plan &plan, GlobalVariable *counters) {
  for (const auto &[at, object, outcome] : plan.receivers) {
    IRBuilder<> builder(at);
    // Unlike the other hooks, it reads the subject's memory.
    emitCall(builder, "__allele_receive", {counterOf(builder, counters, outcome), object});
  }
}

} // namespace allele::instrument

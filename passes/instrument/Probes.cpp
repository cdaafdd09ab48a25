#include "passes/instrument/Probes.h"

#include "passes/analysis/Symbols.h"
#include "passes/instrument/Emit.h"
#include "passes/instrument/Hooks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/MD5.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace allele::instrument {
namespace {

using analysis::Comparison;
using analysis::Plan;
using model::SiteKind;
using Operands = SmallVector<Value *, 2>;

constexpr StringLiteral kCount = ALLELE_COUNT_MARKER;
constexpr StringLiteral kMiss = ALLELE_MISS_MARKER;
constexpr StringLiteral kCarry = ALLELE_MARKER_PREFIX "carry"; // (lhs, rhs)
/// Then the hook's name. Takes (is moot, watch byte, operands...).
constexpr StringLiteral kWatch = ALLELE_MARKER_PREFIX "watch.";

StringRef hookOf(SiteKind kind) {
  constexpr StringLiteral kHooks[] = {"__allele_compare_signed", "__allele_compare_unsigned",
                                      "__allele_compare_floating", "__allele_compare_carried",
                                      "__allele_switch"};
  return kHooks[static_cast<std::size_t>(kind)];
}

Value *saturate(IRBuilderBase &builder, Value *wide) {
  const unsigned bits = wide->getType()->getIntegerBitWidth();
  if (bits <= 64)
    return wide;
  wide = builder.CreateBinaryIntrinsic(Intrinsic::smin, wide,
                                       builder.getInt(APInt::getSignedMaxValue(64).sext(bits)));
  wide = builder.CreateBinaryIntrinsic(Intrinsic::smax, wide,
                                       builder.getInt(APInt::getSignedMinValue(64).sext(bits)));
  return builder.CreateTrunc(wide, builder.getInt64Ty());
}

/// The exact result, and the limit of its type on the same side of zero.
Operands overflowOperands(IRBuilderBase &builder, const WithOverflowInst &operation) {
  const unsigned bits = operation.getLHS()->getType()->getIntegerBitWidth();
  Type *wide = builder.getIntNTy(bits <= 32 ? 64 : 128);
  Value *lhs = builder.CreateSExt(operation.getLHS(), wide);
  Value *rhs = builder.CreateSExt(operation.getRHS(), wide);
  Value *exact = saturate(builder, builder.CreateBinOp(operation.getBinaryOp(), lhs, rhs));
  return {exact, builder.CreateXor(builder.CreateAShr(exact, 63), maxIntN(bits))};
}

/// Past 64 bits, operands that do not fit are replaced by their difference and zero.
Operands integerOperands(IRBuilderBase &builder, Value *lhs, Value *rhs, bool isSigned) {
  const auto resize = [&](Value *value, Type *type) { return builder.CreateIntCast(value, type, isSigned); };
  Type *type = lhs->getType();
  Operands narrow{resize(lhs, builder.getInt64Ty()), resize(rhs, builder.getInt64Ty())};
  if (type->getIntegerBitWidth() <= 64)
    return narrow;
  Value *lhsFits = builder.CreateICmpEQ(resize(narrow[0], type), lhs);
  Value *bothFit = builder.CreateAnd(lhsFits, builder.CreateICmpEQ(resize(narrow[1], type), rhs));
  Type *wider = builder.getIntNTy(type->getIntegerBitWidth() + 1);
  Value *wideLhs = resize(lhs, wider);
  Value *difference = builder.CreateSub(wideLhs, resize(rhs, wider));
  if (!isSigned)
    difference = builder.CreateBinaryIntrinsic(Intrinsic::abs, difference, builder.getFalse());
  return {builder.CreateSelect(bothFit, narrow[0], saturate(builder, difference)),
          builder.CreateSelect(bothFit, narrow[1], builder.getInt64(0))};
}

/// What the site's hook takes after the site.
Operands operandsOf(IRBuilderBase &builder, const Comparison &comparison) {
  Value *lhs = comparison.lhs;
  Value *rhs = comparison.rhs;
  if (comparison.overflow)
    return overflowOperands(builder, *comparison.overflow);
  if (comparison.site.kind == SiteKind::Carried)
    return {};
  if (comparison.site.kind == SiteKind::Switch)
    return {builder.CreateSExtOrTrunc(lhs, builder.getInt64Ty())};
  if (comparison.site.kind == SiteKind::Floating)
    return {builder.CreateFPCast(lhs, builder.getDoubleTy()),
            builder.CreateFPCast(rhs, builder.getDoubleTy())};
  if (lhs->getType()->isPointerTy())
    return {builder.CreatePtrDiff(builder.getInt8Ty(), lhs, rhs), builder.getInt64(0)};
  return integerOperands(builder, lhs, rhs, comparison.site.kind == SiteKind::Signed);
}

/// A double becomes a signed integer of the same order, one apart from each of its neighbours.
void markCarry(IRBuilderBase &builder, Operands operands) {
  for (Value *&operand : operands)
    if (operand->getType()->isDoubleTy()) {
      Value *bits = builder.CreateBitCast(operand, builder.getInt64Ty());
      operand = builder.CreateXor(bits, builder.CreateLShr(builder.CreateAShr(bits, 63), 1));
    }
  callHook(builder, kCarry, operands);
}

/// Copies of an inline function share their arrays only if they agree on what each byte means.
std::string layoutOf(const model::Function &function) {
  MD5 hash;
  for (const model::Outcome &outcome : function.outcomes)
    hash.update(outcome.region + (outcome.side ? 'T' : 'F'));
  for (const model::Site &site : function.sites)
    hash.update(hookOf(site.kind));
  return utohexstr(hash.final().low());
}

ProbeArrays createArrays(const Plan &plan) {
  Module &module = *plan.function->getParent();
  const std::string suffix = (plan.function->getName() + "." + layoutOf(plan.model)).str();
  const bool isShared = analysis::isShared(*plan.function);
  const auto create = [&](StringRef section, std::size_t size) {
    GlobalVariable *array = emitBytes(module, section, suffix, size);
    if (isShared) {
      array->setLinkage(GlobalValue::LinkOnceODRLinkage);
      array->setVisibility(GlobalValue::HiddenVisibility);
      array->setComdat(module.getOrInsertComdat(array->getName()));
    }
    return array;
  };
  return {create(ALLELE_COUNTERS_SECTION, plan.model.outcomes.size()),
          create(ALLELE_WATCH_SECTION, plan.model.sites.size()), nullptr, nullptr};
}

class Marker {
public:
  Marker(const Plan &plan, const ProbeArrays &arrays)
      : arrays_(arrays), builder_(plan.function->getContext()), paths_(plan, arrays.counters) {}

  void mark(const Plan::Observation &observation) {
    moveTo({observation.at});
    const Comparison &comparison = observation.comparison;
    const Operands operands = operandsOf(builder_, comparison);
    // If the optimiser proves that a check passes, its site is dropped.
    SmallVector<Value *> arguments{comparison.site.check ? comparison.origin : builder_.getFalse(),
                                   byteOf(arrays_.watch, observation.site)};
    append_range(arguments, operands);
    call(kWatch + hookOf(comparison.site.kind), arguments);
    if (observation.isCarriedOut)
      markCarry(builder_, operands);
  }

  void mark(const Plan::Count &count) {
    moveTo(count.place);
    call(kCount, counter(count.outcome));
    paths_.mark(builder_, count.outcome, counter(count.outcome));
  }

  void mark(const Plan::Choice &choice) {
    moveTo({choice.at});
    Value *isTrue = builder_.CreateIsNotNull(choice.condition);
    Value *chosen = builder_.CreateSelect(isTrue, counter(choice.ifTrue), counter(choice.ifFalse));
    call(kCount, chosen);
    paths_.mark(builder_, choice.ifTrue, chosen);
  }

  void mark(const Plan::Misses &misses) {
    moveTo(misses.place);
    call(kMiss,
         {counter(misses.first), builder_.getInt64(misses.count), counter(misses.first + misses.spared)});
  }

  void mark(const Plan::Vectors &vectors) {
    moveTo({vectors.at});
    Value *index =
        builder_.CreateZExt(builder_.CreateLoad(builder_.getInt32Ty(), vectors.index), builder_.getInt64Ty());
    Value *isKept = builder_.CreateICmpULT(index, builder_.getInt64(vectors.count));
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(isKept, vectors.at->getIterator(), false));
    call(kCount, builder_.CreateInBoundsPtrAdd(counter(vectors.first), index));
  }

private:
  void moveTo(const analysis::Place &place) {
    builder_.SetInsertPoint(place.at);
    if (!place.successor)
      return;
    BasicBlock *from = place.at->getParent();
    BasicBlock *to = place.at->getSuccessor(*place.successor);
    BasicBlock *between = BasicBlock::Create(from->getContext(), "", from->getParent(), to);
    place.at->setSuccessor(*place.successor, between);
    for (PHINode &phi : to->phis())
      phi.setIncomingBlock(phi.getBasicBlockIndex(from), between);
    builder_.SetInsertPoint(between);
    builder_.SetInsertPoint(builder_.CreateBr(to));
  }

  Value *byteOf(GlobalVariable *array, std::uint32_t index) {
    return builder_.CreateInBoundsPtrAdd(array, builder_.getInt64(index));
  }
  Value *counter(std::uint32_t outcome) { return byteOf(arrays_.counters, outcome); }
  void call(const Twine &marker, ArrayRef<Value *> arguments) { callHook(builder_, marker, arguments); }

  const ProbeArrays &arrays_;
  IRBuilder<> builder_;
  PathHooks paths_;
};

/// *counter += *counter < 255. Written as a borrow, it compiles to a compare and an add with carry.
void expandCount(IRBuilderBase &builder, CallInst &marker) {
  Value *counter = marker.getArgOperand(0);
  Value *count = unchecked(builder.CreateLoad(builder.getInt8Ty(), counter));
  Value *borrow =
      builder.CreateBinaryIntrinsic(Intrinsic::usub_with_overflow, count, builder.getInt8(UINT8_MAX));
  Value *step = builder.CreateZExt(builder.CreateExtractValue(borrow, 1), count->getType());
  unchecked(builder.CreateStore(builder.CreateAdd(count, step), counter));
}

/// Sets the other cases' false sides to 1, in a few wide stores however many there are.
void expandMiss(IRBuilderBase &builder, CallInst &marker) {
  Value *spared = marker.getArgOperand(2);
  Value *count = unchecked(builder.CreateLoad(builder.getInt8Ty(), spared));
  unchecked(
      builder.CreateMemSet(marker.getArgOperand(0), builder.getInt8(1), marker.getArgOperand(1), Align(1)));
  unchecked(builder.CreateStore(count, spared));
}

void expandCarry(IRBuilderBase &builder, CallInst &marker) {
  Type *type = ArrayType::get(builder.getInt64Ty(), 2);
  Value *carried = runtimeVariable(*marker.getModule(), "__allele_carried", type);
  for (const unsigned index : {0, 1})
    unchecked(builder.CreateStore(marker.getArgOperand(index),
                                  builder.CreateConstInBoundsGEP2_32(type, carried, 0, index)));
}

/// Moves arithmetic that only `user` needs next to it, off the hot path.
void sinkOperands(Instruction &user) {
  for (Value *operand : user.operand_values()) {
    auto *source = dyn_cast<Instruction>(operand);
    if (!source || source->getParent() == user.getParent() ||
        !isa<CastInst, BinaryOperator, MinMaxIntrinsic, CmpInst, SelectInst>(source) ||
        source->isUsedOutsideOfBlock(user.getParent()))
      continue;
    source->moveBefore(user.getParent()->begin());
    sinkOperands(*source);
  }
}

/// if (*watch) hook(watch, operands...)
void expandWatch(IRBuilderBase &builder, CallInst &marker) {
  if (PatternMatch::match(marker.getArgOperand(0), PatternMatch::m_One()))
    return;
  const SmallVector<Value *> arguments(drop_begin(marker.args()));
  for (Use &argument : marker.args())
    argument.set(PoisonValue::get(argument->getType()));
  enterColdBlock(builder,
                 builder.CreateIsNotNull(unchecked(builder.CreateLoad(builder.getInt8Ty(), arguments[0]))));
  sinkOperands(
      *emitCall(builder, marker.getCalledFunction()->getName().drop_front(kWatch.size()), arguments));
}

} // namespace

ProbeArrays markProbes(const Plan &plan) {
  if (!plan.function)
    return {};
  const ProbeArrays arrays = createArrays(plan);
  Marker marker(plan, arrays);
  const auto markAll = [&](const auto &probes) {
    for (const auto &probe : probes)
      marker.mark(probe);
  };
  markAll(plan.observations);
  markAll(plan.counts);
  markAll(plan.choices);
  markAll(plan.misses);
  markAll(plan.vectors);
  markLocals(plan, arrays.counters,
             [](IRBuilderBase &builder, Value *counter) { callHook(builder, kCount, counter); });
  markAccesses(plan, arrays.counters);
  markReceivers(plan, arrays.counters);
  return arrays;
}

void markLibraryEqualities(Module &module) {
  for (Function &function : module) {
    if (!function.getName().starts_with("_ZSteq") || !function.getName().contains("basic_string"))
      continue;
    for (Instruction &instruction : instructions(function)) {
      if (!isa<ICmpInst>(instruction) || analysis::isPartOfCheck(instruction))
        continue;
      IRBuilder<> builder(&instruction);
      if (const auto comparison = analysis::describeCondition(&instruction); comparison && comparison->lhs)
        markCarry(builder, operandsOf(builder, *comparison));
    }
  }
}

void expandProbes(Module &module) {
  SmallVector<CallInst *> markers;
  SmallVector<Function *> declarations;
  for (Function &function : module) {
    if (function.isDeclaration() && function.getName().starts_with(ALLELE_MARKER_PREFIX))
      declarations.push_back(&function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledOperand()->getName().starts_with(ALLELE_MARKER_PREFIX) &&
          call->getCalledFunction() && call->getCalledFunction()->isDeclaration())
        markers.push_back(call);
  }
  for (CallInst *marker : markers) {
    const StringRef name = marker->getCalledFunction()->getName();
    const SmallVector<WeakTrackingVH> operands(marker->operand_values());
    IRBuilder<> builder(marker);
    const auto expand = name == kCount   ? expandCount
                        : name == kMiss  ? expandMiss
                        : name == kCarry ? expandCarry
                                         : expandWatch;
    expand(builder, *marker);
    marker->eraseFromParent();
    for (Value *operand : operands)
      if (operand)
        RecursivelyDeleteTriviallyDeadInstructions(operand);
  }
  for (Function *declaration : declarations)
    declaration->eraseFromParent();
}

} // namespace allele::instrument

#include "passes/instrument/Guards.h"

#include "passes/analysis/Comparison.h"
#include "passes/analysis/Metadata.h"
#include "passes/analysis/Symbols.h"
#include "passes/instrument/Emit.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Instrumentation/AddressSanitizer.h>

using namespace llvm;

namespace allele::instrument {
namespace {

constexpr std::uint64_t kMaxFilledSize = 256;

bool canInstrument(const Function &function) {
  return !function.isDeclaration() && !function.hasFnAttribute(Attribute::Naked) &&
         !function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}

/// Whether the first thing that the rest of the block does with the local is to write all of it.
bool isInitialisedFrom(const Instruction &start, const AllocaInst &local) {
  for (const Instruction *next = &start; next; next = next->getNextNode())
    if (is_contained(next->operand_values(), &local)) {
      const auto *store = dyn_cast<StoreInst>(next);
      return store && store->getPointerOperand() == &local &&
             store->getValueOperand()->getType() == local.getAllocatedType();
    }
  return false;
}

Value *loadFill(IRBuilderBase &builder) {
  Module &module = *builder.GetInsertBlock()->getModule();
  LoadInst *byte = unchecked(
      builder.CreateLoad(builder.getInt8Ty(), runtimeVariable(module, "__allele_fill", builder.getInt8Ty())));
  byte->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return byte;
}

void fill(AllocaInst &local, std::uint64_t size, Instruction &start) {
  if (isInitialisedFrom(start, local))
    return;
  IRBuilder<> builder(&start);
  unchecked(builder.CreateMemSet(&local, loadFill(builder), size, local.getAlign()));
}

// %x = load i32, ptr %p  =>  if (%x == __allele_fill * 0x01010101 && __allele_read_fill(line)) fail
void reportReadsOfFill(Function &function) {
  SmallVector<LoadInst *> loads;
  for (Instruction &instruction : instructions(function))
    if (auto *load = dyn_cast<LoadInst>(&instruction);
        load && (load->getType()->isIntOrPtrTy() || load->getType()->isIEEELikeFPTy()) &&
        !load->getType()->isIntegerTy(1) && load->getDebugLoc() && !analysis::isPartOfCheck(*load) &&
        !load->getName().starts_with("bf.load")) // writing a bit-field reads its neighbours
      loads.push_back(load);
  for (LoadInst *load : loads) {
    IRBuilder<> builder(load->getNextNode());
    builder.SetCurrentDebugLocation(load->getDebugLoc());
    IntegerType *type = builder.getIntNTy(function.getDataLayout().getTypeSizeInBits(load->getType()));
    Value *filled = builder.CreateMul(builder.CreateZExt(loadFill(builder), type),
                                      builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
    enterColdBlock(builder, builder.CreateICmpEQ(builder.CreateBitOrPointerCast(load, type), filled));
    enterColdBlock(builder,
                   askHook(builder, "__allele_read_fill", builder.getInt32(load->getDebugLoc().getLine())),
                   /*isDeadEnd=*/true);
    emitCall(builder, "__allele_check_failed", builder.getInt32(AlleleCheckRead));
  }
}

void fillLocals(Function &function, std::uint64_t maxSize) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
      locals.push_back(local);
  Instruction &entry = *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  for (AllocaInst *local : locals) {
    const TypeSize size = *local->getAllocationSize(function.getDataLayout());
    if (size.isScalable() || size == 0 || size > maxSize || local->use_empty())
      continue;
    SmallVector<Instruction *> starts;
    for (User *user : local->users())
      if (auto *marker = dyn_cast<IntrinsicInst>(user);
          marker && marker->getIntrinsicID() == Intrinsic::lifetime_start)
        starts.push_back(marker->getNextNode());
    if (starts.empty())
      starts.push_back(local->comesBefore(&entry) ? &entry : local->getNextNode());
    for (Instruction *start : starts)
      fill(*local, size, *start);
  }
}

void reportDestruction(Function &destructor) {
  for (BasicBlock &block : destructor)
    if (isa<ReturnInst>(block.getTerminator())) {
      IRBuilder<> builder(block.getTerminator());
      emitQuietCall(builder, "__allele_destroyed", destructor.getArg(0));
    }
}

/// if (--__allele_fuel < 0) __allele_out_of_fuel()
void burnFuel(BasicBlock &block) {
  IRBuilder<> builder(&*block.getFirstNonPHIOrDbgOrAlloca());
  Value *fuel = runtimeVariable(*block.getModule(), "__allele_fuel", builder.getInt64Ty());
  Value *left =
      builder.CreateSub(unchecked(builder.CreateLoad(builder.getInt64Ty(), fuel)), builder.getInt64(1));
  unchecked(builder.CreateStore(left, fuel));
  enterColdBlock(builder, builder.CreateIsNeg(left), /*isDeadEnd=*/true);
  emitCall(builder, "__allele_out_of_fuel")->setDoesNotReturn();
}

/// Inlining leaves allocas among other instructions, and only those in the entry block are part of the frame.
void gatherLocals(BasicBlock &entry) {
  const BasicBlock::iterator code = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction : make_early_inc_range(make_range(code, entry.end())))
    if (auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
      local->moveBefore(code);
}

} // namespace

void reportFailedChecks(Module &module) {
  Function *intrinsic = Intrinsic::getDeclarationIfExists(&module, Intrinsic::ubsantrap);
  if (!intrinsic)
    return;
  for (User *user : make_early_inc_range(intrinsic->users())) {
    auto *trap = cast<CallInst>(user);
    IRBuilder<> builder(trap);
    Value *check = builder.getInt32(analysis::checkOf(*trap));
    if (CmpInst *isLargeEnough = analysis::objectSizeTermOf(*trap)) {
      // A member of a null object lies a little way past null.
      constexpr std::uint64_t kNullPageSize = 4096;
      Value *address = builder.CreatePtrToInt(cast<CallInst>(isLargeEnough->getOperand(0))->getArgOperand(0),
                                              builder.getInt64Ty());
      Value *isNull = builder.CreateICmpULT(address, builder.getInt64(kNullPageSize));
      check = builder.CreateSelect(builder.CreateOr(isLargeEnough, isNull), check,
                                   builder.getInt32(AlleleCheckIndex));
    }
    CallInst *report = emitQuietCall(builder, "__allele_check_failed", check);
    report->setDoesNotReturn();
    report->addFnAttr(Attribute::Cold);
    trap->eraseFromParent();
  }
}

void trackLifetimes(Function &function, bool checksReads) {
  if (!canInstrument(function) || function.isPresplitCoroutine())
    return;
  fillLocals(function, checksReads ? UINT64_MAX : kMaxFilledSize);
  if (checksReads)
    reportReadsOfFill(function);
  if (analysis::baseName(function.getName()).starts_with('~'))
    reportDestruction(function);
}

void requestAddressChecks(Module &module) {
  for (Function &function : module)
    if (canInstrument(function))
      function.addFnAttr(Attribute::SanitizeAddress);
  if (const NamedMDNode *symbols = module.getNamedMetadata(analysis::kUncheckedMetadata))
    for (const MDNode *symbol : symbols->operands())
      if (Function *function = module.getFunction(cast<MDString>(symbol->getOperand(0))->getString()))
        function->removeFnAttr(Attribute::SanitizeAddress);
}

void dropPurity(Function &function) {
  for (const Attribute::AttrKind kind : {Attribute::Memory, Attribute::WillReturn, Attribute::Speculatable}) {
    function.removeFnAttr(kind);
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledOperand() == &function)
        call->removeFnAttr(kind);
  }
}

//   %same = icmp eq ptr %loaded, %other      if (%loaded == 0xbebebebebebebebe) __allele_check_failed(...)
//   br i1 %same, ...                     =>  br i1 %same, ...
void checkBranchesOnFreshMemory(Module &module) {
  constexpr unsigned kFewestBits = 32; // anything narrower equals the fill by chance
  // It would end the run before the check of reads had looked.
  if (module.getFunction("__allele_read_fill"))
    return;
  for (Function &function : module) {
    SmallVector<std::pair<Instruction *, LoadInst *>> decisions;
    for (BasicBlock &block : function) {
      auto *branch = dyn_cast<BranchInst>(block.getTerminator());
      auto *comparison =
          branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
      if (!comparison || !comparison->isEquality() || analysis::isPartOfCheck(*comparison) ||
          !canInstrument(function))
        continue;
      for (Value *operand : comparison->operands())
        if (auto *load = dyn_cast<LoadInst>(operand);
            load && module.getDataLayout().getTypeSizeInBits(load->getType()) >= kFewestBits)
          decisions.emplace_back(branch, load);
    }
    for (const auto &[branch, load] : decisions) {
      IRBuilder<> builder(branch);
      Value *bits =
          load->getType()->isPointerTy() ? builder.CreatePtrToInt(load, builder.getInt64Ty()) : load;
      const APInt fill = APInt::getSplat(bits->getType()->getIntegerBitWidth(), APInt(8, ALLELE_PLAIN_FILL));
      enterColdBlock(builder, builder.CreateICmpEQ(bits, builder.getInt(fill)), /*isDeadEnd=*/true);
      emitCall(builder, "__allele_check_failed", builder.getInt32(AlleleCheckUninitialised));
    }
  }
}

void chargeFuel(Module &module) {
  for (Function &function : module) {
    if (!canInstrument(function))
      continue;
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
    FindFunctionBackedges(function, backEdges);
    SmallSetVector<BasicBlock *, 8> charged;
    for (const auto &[latch, header] : backEdges)
      charged.insert(const_cast<BasicBlock *>(header));
    // A function that calls nothing cannot recurse. The subject's own call at least a probe's marker.
    if (any_of(instructions(function), [](const Instruction &instruction) {
          const auto *call = dyn_cast<CallBase>(&instruction);
          return call && !isa<IntrinsicInst>(call) && !call->doesNotReturn();
        })) {
      gatherLocals(function.getEntryBlock());
      charged.insert(&function.getEntryBlock());
    }
    for (BasicBlock *block : charged)
      burnFuel(*block);
  }
}

void addAddressChecks(Module &module, ModuleAnalysisManager &analyses) {
  analyses.invalidate(module, PreservedAnalyses::none());
  const AddressSanitizerOptions options{.UseAfterScope = true,
                                        .UseAfterReturn = AsanDetectStackUseAfterReturnMode::Never,
                                        .InstrumentationWithCallsThreshold = -1,
                                        .InsertVersionCheck = false};
  AddressSanitizerPass(options, /*UseGlobalGC=*/false, /*UseOdrIndicator=*/false, AsanDtorKind::None)
      .run(module, analyses);
  // The order of static initialisation is not checked.
  for (const char *name : {"__asan_before_dynamic_init", "__asan_after_dynamic_init"})
    if (Function *function = module.getFunction(name))
      for (User *call : make_early_inc_range(function->users()))
        cast<Instruction>(call)->eraseFromParent();
  for (Function &function : module)
    if (function.isDeclaration() && function.getName().starts_with("__asan_"))
      function.setName("__allele" + function.getName().drop_front().str());
}

} // namespace allele::instrument

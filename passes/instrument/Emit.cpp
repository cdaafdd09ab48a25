#include "passes/instrument/Emit.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace allele::instrument {

CallInst *emitCall(IRBuilderBase &builder, const Twine &name, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (const Value *argument : arguments)
    types.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  CallInst *call = builder.CreateCall(
      module.getOrInsertFunction(name.str(), FunctionType::get(builder.getVoidTy(), types, false)),
      arguments);
  call->setDoesNotThrow();
  call->setCannotMerge();
  return unchecked(call);
}

CallInst *emitQuietCall(IRBuilderBase &builder, const Twine &name, ArrayRef<Value *> arguments) {
  CallInst *call = emitCall(builder, name, arguments);
  call->setOnlyAccessesInaccessibleMemory();
  for (const Attribute::AttrKind kind : {Attribute::NoCallback, Attribute::NoFree, Attribute::NoSync})
    call->addFnAttr(kind);
  call->addFnAttr(Attribute::get(builder.getContext(), "call-inline-cost", "0"));
  return call;
}

Value *askHook(IRBuilderBase &builder, StringRef name, ArrayRef<Value *> arguments) {
  const SmallVector<Type *> types(map_range(arguments, std::mem_fn(&Value::getType)));
  Module &module = *builder.GetInsertBlock()->getModule();
  CallInst *call = builder.CreateCall(
      module.getOrInsertFunction(name, FunctionType::get(builder.getInt32Ty(), types, false)), arguments);
  call->setDoesNotThrow();
  call->setCannotMerge();
  return builder.CreateIsNotNull(call);
}

void enterColdBlock(IRBuilderBase &builder, Value *condition, bool isDeadEnd) {
  MDNode *weights = MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
  const DebugLoc location = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), isDeadEnd, weights));
  builder.SetCurrentDebugLocation(location);
}

Constant *runtimeVariable(Module &module, StringRef name, Type *type) {
  GlobalVariable *variable = module.getOrInsertGlobal(name, type);
  // In an executable the runtime is linked statically, which saves a load from the offset table.
  variable->setDSOLocal(module.getPICLevel() == PICLevel::NotPIC ||
                        module.getPIELevel() != PIELevel::Default);
  return variable;
}

GlobalVariable *emitData(Module &module, const Twine &name, Constant *contents) {
  auto *global =
      new GlobalVariable(module, contents->getType(), true, GlobalValue::PrivateLinkage, contents, name);
  omitRedZones(*global);
  return global;
}

GlobalVariable *emitBytes(Module &module, StringRef section, StringRef suffix, std::size_t size) {
  Type *type = ArrayType::get(Type::getInt8Ty(module.getContext()), std::max<std::size_t>(size, 1));
  GlobalVariable *array = emitData(module, "__" + section + "." + suffix, Constant::getNullValue(type));
  array->setConstant(false);
  array->setExternallyInitialized(true);
  array->setSection(section);
  array->setAlignment(Align(1));
  return array;
}

void omitRedZones(GlobalVariable &global) {
  GlobalValue::SanitizerMetadata metadata;
  metadata.NoAddress = true;
  global.setSanitizerMetadata(metadata);
}

} // namespace allele::instrument

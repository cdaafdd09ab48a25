// The few shapes of IR that every rewrite needs.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace allele::instrument {

/// Hides an instruction of ours from AddressSanitizer.
template <class Kind>
Kind *unchecked(Kind *instruction) {
  instruction->setNoSanitizeMetadata();
  return instruction;
}

/// Calls a function that returns nothing and never throws, declaring it by the types of the arguments.
llvm::CallInst *emitCall(llvm::IRBuilderBase &builder, const llvm::Twine &name,
                         llvm::ArrayRef<llvm::Value *> arguments = {});
/// The same, but the optimiser is told that the call touches none of the subject's memory, must stay where it
/// is, and costs nothing to inline.
llvm::CallInst *emitQuietCall(llvm::IRBuilderBase &builder, const llvm::Twine &name,
                              llvm::ArrayRef<llvm::Value *> arguments);

/// Calls a hook that returns an int, and gives whether that is not zero.
llvm::Value *askHook(llvm::IRBuilderBase &builder, llvm::StringRef name,
                     llvm::ArrayRef<llvm::Value *> arguments);

/// Splits the block at the builder, and moves the builder into a cold block that runs if `condition` holds.
void enterColdBlock(llvm::IRBuilderBase &builder, llvm::Value *condition, bool isDeadEnd = false);

/// One of the variables in Abi.h.
llvm::Constant *runtimeVariable(llvm::Module &module, llvm::StringRef name, llvm::Type *type);

/// A private variable of ours, without red zones.
llvm::GlobalVariable *emitData(llvm::Module &module, const llvm::Twine &name, llvm::Constant *contents);
/// An array of at least one zero byte in one of Abi.h's sections, which the runtime may change.
llvm::GlobalVariable *emitBytes(llvm::Module &module, llvm::StringRef section, llvm::StringRef suffix,
                                std::size_t size);
void omitRedZones(llvm::GlobalVariable &global);

} // namespace allele::instrument

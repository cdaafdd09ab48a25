// The probes of the criteria that the runtime's monitors follow: paths, def-use pairs and receivers.
#pragma once

#include "passes/instrument/Probes.h"

#include <llvm/IR/IRBuilder.h>

namespace allele::instrument {

/// A call that returns, and that touches none of the subject's memory.
void callHook(llvm::IRBuilderBase &builder, const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments);

/// Tells the runtime of each arc that a call of the function takes. It does nothing unless the plan has
/// paths.
class PathHooks {
public:
  /// Marks where paths start and end.
  PathHooks(const analysis::Plan &plan, llvm::GlobalVariable *counters);

  /// At the builder, where `counter` is that of `outcome` or of its other side.
  void mark(llvm::IRBuilderBase &builder, std::uint32_t outcome, llvm::Value *counter) const;

private:
  const analysis::Plan &plan_;
  llvm::Value *start_ = nullptr;
};

/// `count` marks a counter at the builder.
void markLocals(const analysis::Plan &plan, llvm::GlobalVariable *counters,
                llvm::function_ref<void(llvm::IRBuilderBase &, llvm::Value *)> count);
void markAccesses(const analysis::Plan &plan, llvm::GlobalVariable *counters);
void markReceivers(const analysis::Plan &plan, llvm::GlobalVariable *counters);

} // namespace allele::instrument

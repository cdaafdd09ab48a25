#include "passes/analysis/Receivers.h"

#include "passes/analysis/Symbols.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace allele::analysis {
namespace {

//   %vtable = load ptr, ptr %object
//   %slot = getelementptr ptr, ptr %vtable, i64 2
//   %method = load ptr, ptr %slot
//   call %method(ptr %object)
Value *receiverOf(const CallBase &call) {
  auto *method = dyn_cast<LoadInst>(call.getCalledOperand());
  auto *table =
      method ? dyn_cast<LoadInst>(method->getPointerOperand()->stripInBoundsConstantOffsets()) : nullptr;
  return table && table->getName().starts_with("vtable") ? table->getPointerOperand() : nullptr;
}

} // namespace

void addReceivers(const TiedFunction &function, std::span<const model::VirtualCall> calls, Plan &plan) {
  for (Argument &argument : plan.function->args())
    if (argument.getName() == "this")
      plan.receivers.push_back(
          {&*plan.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), &argument, 0});

  for (Instruction &instruction : instructions(*plan.function)) {
    Value *object = isa<CallBase>(instruction) ? receiverOf(cast<CallBase>(instruction)) : nullptr;
    const DebugLoc &place = instruction.getDebugLoc();
    if (!object || !place)
      continue;
    const auto written = find_if(calls, [&](const model::VirtualCall &call) {
      return call.line == place.getLine() && call.column == place.getCol() && call.file == plan.model.file;
    });
    if (written == calls.end())
      continue;
    const std::uint32_t outcome = plan.add({.kind = model::OutcomeKind::Probe,
                                            .region = formatv("call {0}:{1}", written->line, written->column),
                                            .line = written->line,
                                            .text = written->method,
                                            .parents = function.parentsOf(instruction.getParent())});
    plan.model.dispatches.push_back({outcome, written->receiver});
    plan.receivers.push_back({&instruction, object, outcome});
  }
}

} // namespace allele::analysis

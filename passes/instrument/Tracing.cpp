#include "passes/instrument/Tracing.h"

#include "passes/analysis/Mapping.h"
#include "passes/instrument/Emit.h"
#include "passes/instrument/Guards.h"
#include "passes/instrument/Mutants.h"
#include "passes/instrument/Probes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace allele::instrument {
namespace {

//   allele.count(counter)   =>   __allele_pass(counter, first id + (counter - counters))
void traceOutcomes(const analysis::Plan &plan, GlobalVariable *counters) {
  for (Instruction &instruction : make_early_inc_range(instructions(*plan.function)))
    if (auto *marker = dyn_cast<CallInst>(&instruction);
        marker && marker->getCalledOperand()->getName() == ALLELE_COUNT_MARKER) {
      IRBuilder<> builder(marker);
      Value *counter = marker->getArgOperand(0);
      emitCall(builder, "__allele_pass",
               {counter, builder.CreateAdd(builder.CreatePtrDiff(builder.getInt8Ty(), counter, counters),
                                           builder.getInt64(firstIdOf(plan.model)))});
      marker->eraseFromParent();
    }
}

void announce(Module &module, const model::Code &code) {
  const std::string bytes = model::encode(code);
  Function *constructor = createSanitizerCtor(module, "__allele_announce_unit");
  IRBuilder<> builder(constructor->getEntryBlock().getTerminator());
  emitCall(
      builder, "__allele_announce",
      {builder.getInt64(ALLELE_ABI_VERSION),
       emitData(module, "__allele_code", ConstantDataArray::getString(module.getContext(), bytes, false)),
       builder.getInt64(bytes.size())});
  appendToGlobalCtors(module, constructor, /*Priority=*/101);
}

} // namespace

void instrumentForTracing(Module &module) {
  const analysis::MutantPlanner planner(module);
  model::Code code;
  for (analysis::Plan &plan : analysis::makePlans(module, {})) {
    if (!plan.function)
      continue;
    const std::vector<analysis::TiedMutant> mutants = planner.tie(plan);
    plan.observations.clear();
    plan.misses.clear();
    plan.vectors.clear();
    traceOutcomes(plan, markProbes(plan).counters);
    GlobalVariable *seen =
        emitBytes(module, ALLELE_MUTANTS_SECTION, plan.function->getName(), mutants.size());
    insertMutants(mutants, [&](IRBuilderBase &builder, std::size_t mutant, Value *differs, Value *, Value *) {
      return askHook(builder, "__allele_try",
                     {builder.CreateInBoundsPtrAdd(seen, builder.getInt64(mutant)),
                      builder.getInt64(idOf(plan.model.file, plan.model.mutants[mutant])),
                      builder.CreateZExt(differs, builder.getInt32Ty())});
    });
    dropPurity(*plan.function);
    code.functions.push_back(std::move(plan.model));
  }
  analysis::eraseMappings(module);
  announce(module, code);
}

} // namespace allele::instrument

#include "passes/instrument/Passes.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

namespace {

void registerPasses(PassBuilder &builder) {
  // A plugin's callbacks come before Clang's own, so the first pass still finds the profile intrinsics.
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel) {
    passes.addPass(allele::instrument::BeforeOptimisation());
  });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(allele::instrument::AfterOptimisation());
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {.APIVersion = LLVM_PLUGIN_API_VERSION,
          .PluginName = "allele",
          .PluginVersion = ALLELE_VERSION,
          .RegisterPassBuilderCallbacks = registerPasses};
}

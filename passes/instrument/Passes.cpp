#include "passes/instrument/Passes.h"

#include "passes/analysis/Dependencies.h"
#include "passes/analysis/Listing.h"
#include "passes/analysis/Mapping.h"
#include "passes/analysis/Metadata.h"
#include "passes/analysis/Symbols.h"
#include "passes/instrument/Guards.h"
#include "passes/instrument/Linkage.h"
#include "passes/instrument/Mutants.h"
#include "passes/instrument/Tracing.h"
#include "passes/instrument/Unit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include <cstdlib>

using namespace llvm;

namespace allele::instrument {
namespace {

bool isAskedFor(std::string_view word) {
  const char *list = std::getenv(options::kCriteriaVariable);
  return list && is_contained(split(list, ','), StringRef(word));
}

options::Criteria criteriaToProbe() {
  options::Criteria criteria;
  for (const options::Criterion criterion : options::kProbedCriteria)
    if (isAskedFor(nameOf(criterion)))
      criteria.add(criterion);
  return criteria;
}

} // namespace

PreservedAnalyses BeforeOptimisation::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (stateOfUnit(module) != UnitState::Absent)
    return PreservedAnalyses::all();

  if (NamedMDNode *tracing = module.getNamedMetadata(analysis::kTracingMetadata)) {
    if (tracing->getNumOperands() != 0)
      instrumentForTracing(module);
    tracing->clearOperands();
    return PreservedAnalyses::none();
  }
  model::Code code = analysis::takeDeclarations(module);
  code.probed = criteriaToProbe();
  std::vector<analysis::Plan> plans = analysis::makePlans(module, code);
  code.graph = analysis::makeDependencyGraph(module, std::move(code.graph), plans);
  code.virtualCalls.clear();
  const analysis::MutantPlanner planner(module);
  std::vector<std::vector<analysis::TiedMutant>> mutants;
  mutants.reserve(plans.size());
  for (analysis::Plan &plan : plans)
    mutants.push_back(planner.tie(plan));
  // Only those need the names of values, and they slow the optimiser.
  module.getContext().setDiscardValueNames(true);
  std::vector<ProbeArrays> arrays;
  for (const auto [plan, own] : zip(plans, mutants)) {
    const MutatedCopy copy = makeMutatedCopy(plan, std::move(own));
    arrays.push_back(markProbes(plan));
    arrays.back().switches = copy.switches;
    arrays.back().mutated = copy.function;
    code.functions.push_back(std::move(plan.model));
  }
  analysis::eraseMappings(module);
  reportFailedChecks(module);
  renameMain(module);
  const std::string bitcode = listFunctionsAndWrite(module, arrays);

  const bool checksReads = isAskedFor(options::kReadChecks);
  for (const auto [plan, own] : zip(plans, arrays)) {
    if (own.mutated)
      divertToCopy(*plan.function, {own.mutated, own.switches});
    for (Function *function : {plan.function, own.mutated})
      if (function) {
        trackLifetimes(*function, checksReads);
        dropPurity(*function);
      }
  }
  markLibraryEqualities(module);
  interceptLibraryCalls(module);
  keepAllocations(module);

  const std::vector<GlobalValue *> imports = analysis::findImports(module);
  for (const GlobalValue *import : imports)
    code.imports.push_back({import->getName().str(), analysis::readableName(import->getName())});
  beginUnit(module, code, bitcode, bindImports(module, imports));
  requestAddressChecks(module);

  if (const char *dump = std::getenv("ALLELE_DUMP"); dump && StringRef(dump) == "code")
    analysis::printListing(code, errs());
  return PreservedAnalyses::none();
}

PreservedAnalyses AfterOptimisation::run(Module &module, ModuleAnalysisManager &analyses) {
  if (stateOfUnit(module) != UnitState::Begun)
    return PreservedAnalyses::all();

  interceptLibraryCalls(module);
  checkBranchesOnFreshMemory(module);
  chargeFuel(module);
  expandProbes(module);
  // Link-time optimisation must not trust what was inferred while the probes were markers.
  for (Function &function : module)
    if (!function.isIntrinsic())
      dropPurity(function);
  addAddressChecks(module, analyses);
  gatherGlobals(module);
  finishUnit(module);
  return PreservedAnalyses::none();
}

} // namespace allele::instrument

#include "passes/analysis/Mapping.h"

#include "passes/analysis/Symbols.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/ProfileData/Coverage/CoverageMappingReader.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace allele::analysis {
namespace {

constexpr StringLiteral kRecordPrefix = "__covrec_";

StringRef bytesOfField(const GlobalVariable &global, unsigned field) {
  return cast<ConstantDataArray>(global.getInitializer()->getAggregateElement(field))->getRawDataValues();
}

/// A mapping, without its regions yet, for each name that the module profiles. A record holds only the hash.
std::map<uint64_t, Mapping> mappingsByNameHash(Module &module) {
  std::map<uint64_t, Mapping> mappings;
  DenseMap<const GlobalVariable *, Mapping *> byVariable;
  for (GlobalVariable &global : module.globals())
    if (global.getName().starts_with(getInstrProfNameVarPrefix()) && global.hasInitializer()) {
      const StringRef name = getPGOFuncNameVarInitializer(&global);
      byVariable[&global] = &mappings[IndexedInstrProf::ComputeHash(name)];
      byVariable[&global]->profileName = name;
    }

  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *intrinsic = dyn_cast<InstrProfInstBase>(&instruction);
      Mapping *mapping = intrinsic ? byVariable.lookup(intrinsic->getName()) : nullptr;
      if (!mapping)
        continue;
      auto *increment = dyn_cast<InstrProfIncrementInst>(intrinsic);
      if (increment && increment->getIndex()->getZExtValue() <= 1 && !mapping->function)
        mapping->function = &function;
      // Parts that Clang moved to a function of their own, such as OpenMP's, are not counted.
      if (mapping->function != &function)
        continue;
      if (increment)
        mapping->increments[increment->getIndex()->getZExtValue()].push_back(increment);
      else if (auto *update = dyn_cast<InstrProfMCDCTVBitmapUpdate>(intrinsic))
        mapping->vectorUpdates.push_back(update);
    }
  // Clang never counts the entry of a function whose body is a try block, but only that block.
  for (auto &[hash, mapping] : mappings)
    if (mapping.function && !mapping.increments.contains(0)) {
      const auto entries = mapping.increments[1];
      mapping.increments[0] = entries;
    }
  return mappings;
}

bool isForCoverage(const Value &global) {
  const StringRef name = global.getName();
  return name.starts_with(kRecordPrefix) || name.starts_with(getInstrProfNameVarPrefix()) ||
         name == getCoverageMappingVarName() || name == getCoverageUnusedNamesVarName();
}

} // namespace

ArrayRef<InstrProfIncrementInst *> Mapping::incrementsOf(coverage::Counter counter) const {
  const auto found = increments.find(counter.getCounterID());
  if (counter.getKind() != coverage::Counter::CounterValueReference || found == increments.end())
    return {};
  return found->second;
}

std::vector<const Region *> Mapping::expansionsOf(const Region &region) const {
  std::vector<const Region *> chain{&region};
  while (true) {
    const auto use = find_if(regions, [&](const Region &candidate) {
      return candidate.Kind == Region::ExpansionRegion && candidate.ExpandedFileID == chain.back()->FileID;
    });
    if (use == regions.end())
      return chain;
    chain.push_back(&*use);
  }
}

std::vector<Mapping> readMappings(Module &module) {
  const GlobalVariable *header = module.getNamedGlobal(getCoverageMappingVarName());
  if (!header)
    return {};
  std::vector<std::string> paths;
  cantFail(coverage::RawCoverageFilenamesReader(bytesOfField(*header, 1), paths)
               .read(coverage::CovMapVersion::CurrentVersion));

  std::map<uint64_t, Mapping> unread = mappingsByNameHash(module);
  std::vector<Mapping> mappings;
  for (const GlobalVariable &record : module.globals()) {
    if (!record.getName().starts_with(kRecordPrefix))
      continue;
    const auto *nameHash = cast<ConstantInt>(record.getInitializer()->getAggregateElement(0U));
    auto entry = unread.extract(nameHash->getZExtValue());
    if (!entry)
      continue;
    Mapping &mapping = entry.mapped();
    ArrayRef<std::string> unitPaths = paths;
    std::vector<StringRef> files;
    coverage::RawCoverageMappingReader reader(bytesOfField(record, 4), unitPaths, files, mapping.expressions,
                                              mapping.regions);
    if (errorToBool(reader.read()) || mapping.regions.empty())
      continue;
    for (const StringRef file : files)
      mapping.files.push_back(absolutePath(file));
    mappings.push_back(std::move(mapping));
  }
  return mappings;
}

void eraseMappings(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (function.getName().starts_with("llvm.instrprof.")) {
      for (User *call : make_early_inc_range(function.users()))
        cast<Instruction>(call)->eraseFromParent();
      function.eraseFromParent();
    }

  removeFromUsedLists(module, [](Constant *global) { return isForCoverage(*global); });
  for (GlobalVariable &global : make_early_inc_range(module.globals()))
    if (isForCoverage(global)) {
      global.replaceAllUsesWith(PoisonValue::get(global.getType()));
      global.eraseFromParent();
    }
}

} // namespace allele::analysis

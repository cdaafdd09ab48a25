#include "driver/verify/Coverage.h"

#include "passes/analysis/RegionName.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace allele::verify {

using namespace llvm::coverage;

std::string keyOf(std::uint32_t line, std::uint32_t column, const std::string &region, bool side) {
  return std::to_string(line) + ':' + std::to_string(column) + ' ' + region + (side ? 'T' : 'F');
}

std::map<std::filesystem::path, Coverage> readCoverage(const std::vector<std::string> &programs,
                                                       const std::string &profile) {
  const std::vector<llvm::StringRef> objects(programs.begin(), programs.end());
  auto loaded = CoverageMapping::load(objects, llvm::StringRef(profile), *llvm::vfs::getRealFileSystem());
  if (!loaded)
    throw std::runtime_error("cannot measure the coverage: " + toString(loaded.takeError()));
  const CoverageMapping &mapping = **loaded;

  std::map<std::filesystem::path, Coverage> coverage;
  std::map<llvm::StringRef, Coverage *> byName;
  for (const llvm::StringRef name : mapping.getUniqueSourceFiles()) {
    Coverage &file = *(byName[name] = &coverage[std::filesystem::weakly_canonical(name.str())]);
    const CoverageData segments = mapping.getCoverageForFile(name);
    if (!segments.empty())
      for (const LineCoverageStats &line : getLineCoverageStats(segments))
        file.lines[line.getLine()] += line.getExecutionCount();
  }
  for (const FunctionRecord &function : mapping.getCoveredFunctions()) {
    if (function.ExecutionCount == 0)
      continue;
    const CountedRegion &body = function.CountedRegions.front();
    Coverage &file = *byName.at(function.Filenames[body.FileID]);
    const auto keyIn = [&](const CounterMappingRegion &region, bool side) {
      return keyOf(body.LineStart, body.ColumnStart, analysis::nameOf(region), side);
    };
    file.counts[keyOf(body.LineStart, body.ColumnStart)] += function.ExecutionCount;
    for (const CountedRegion &branch : function.CountedBranchRegions) {
      file.counts[keyIn(branch, true)] += branch.ExecutionCount;
      file.counts[keyIn(branch, false)] += branch.FalseExecutionCount;
    }
    for (const MCDCRecord &decision : function.MCDCRecords)
      for (unsigned index = 0; index < decision.getNumConditions(); ++index)
        if (!decision.isCondFolded(index) && decision.isConditionIndependencePairCovered(index))
          file.conditions.insert(keyIn(decision.getDecisionRegion(), true) + std::to_string(index));
  }
  return coverage;
}

} // namespace allele::verify

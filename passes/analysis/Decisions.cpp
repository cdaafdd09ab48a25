#include "passes/analysis/Decisions.h"

#include "passes/analysis/SourceText.h"
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;
namespace mcdc = llvm::coverage::mcdc;

namespace allele::analysis {
namespace {

constexpr int kMaxVectors = 256;

struct Group {
  const Region *decision = nullptr;
  std::vector<const Region *> conditions; // by their identifiers
};

bool encloses(const Region &outer, const Region &inner) {
  return outer.FileID == inner.FileID && outer.startLoc() <= inner.startLoc() &&
         inner.endLoc() <= outer.endLoc();
}

/// The mapping does not say whose a condition is. It is the innermost decision's that still lacks it.
std::vector<Group> groupConditions(const Mapping &mapping) {
  std::vector<Group> groups;
  for (const Region &region : mapping.regions)
    if (region.Kind == Region::MCDCDecisionRegion)
      groups.push_back({&region, std::vector<const Region *>(region.getDecisionParams().NumConditions)});

  for (const Region &region : mapping.regions) {
    if (region.Kind != Region::MCDCBranchRegion)
      continue;
    const std::size_t id = region.getBranchParams().ID;
    for (const Region *use : mapping.expansionsOf(region)) {
      const auto owner = find_if(reverse(groups), [&](const Group &group) {
        return encloses(*group.decision, *use) && id < group.conditions.size() && !group.conditions[id];
      });
      if (owner != groups.rend()) {
        owner->conditions[id] = &region;
        break;
      }
    }
  }
  std::erase_if(groups, [](const Group &group) { return is_contained(group.conditions, nullptr); });
  return groups;
}

std::vector<const Region *> inSourceOrder(const Mapping &mapping, std::vector<const Region *> regions) {
  const auto position = [&](const Region *region) {
    std::vector<coverage::LineColPair> starts;
    const std::vector<const Region *> uses = mapping.expansionsOf(*region);
    for (const Region *use : reverse(uses))
      starts.push_back(use->startLoc());
    return starts;
  };
  llvm::sort(regions,
             [&](const Region *left, const Region *right) { return position(left) < position(right); });
  return regions;
}

struct Path {
  std::string values;
  bool result = false;
  const Region *last = nullptr;
  bool isPossible = true;
};

/// Walks every way through the conditions, adding up the index that Clang's code computes on that way.
struct PathFinder {
  const Group &group;
  const std::vector<const Region *> &ordered;
  const mcdc::TVIdxBuilder &numbering;
  std::vector<Path> paths;

  void walk(mcdc::ConditionID id, int index, std::string values, bool isPossible) {
    const Region *condition = group.conditions[id];
    for (const bool side : {false, true}) {
      const int nextIndex = index + numbering.Indices[id][side];
      if (nextIndex >= static_cast<int>(paths.size()))
        continue;
      values[find(ordered, condition) - ordered.begin()] = side ? 'T' : 'F';
      const bool isStillPossible = isPossible && !(side ? condition->Count : condition->FalseCount).isZero();
      if (const mcdc::ConditionID next = condition->getBranchParams().Conds[side]; next >= 0)
        walk(next, nextIndex, values, isStillPossible);
      else
        paths[nextIndex] = {values, side, condition, isStillPossible};
    }
  }
};

} // namespace

void addDecisions(const Mapping &mapping, SourceText &source, const Sides &sides, Plan &plan) {
  for (const Group &group : groupConditions(mapping)) {
    model::Decision decision{.region = nameOf(*group.decision), .line = mapping.lineOf(*group.decision)};
    const std::vector<const Region *> ordered = inSourceOrder(mapping, group.conditions);
    for (const Region *condition : ordered)
      decision.conditions.push_back(
          {source.of(mapping, *condition), condition->Count.isZero() || condition->FalseCount.isZero()});

    SmallVector<mcdc::ConditionIDs> successors;
    for (const Region *condition : group.conditions)
      successors.push_back(condition->getBranchParams().Conds);
    const mcdc::TVIdxBuilder numbering(successors);
    PathFinder finder{group, ordered, numbering,
                      std::vector<Path>(std::min(numbering.NumTestVectors, kMaxVectors))};
    finder.walk(0, 0, std::string(ordered.size(), '-'), true);
    decision.lacksVectors = numbering.NumTestVectors > kMaxVectors;

    const auto first = static_cast<std::uint32_t>(plan.model.outcomes.size());
    for (const Path &path : finder.paths) {
      const std::uint32_t last = sides.lookup(path.last)[path.result];
      const std::uint32_t outcome = plan.add({.kind = model::OutcomeKind::Vector,
                                              .side = path.result,
                                              .line = decision.line,
                                              .text = path.values,
                                              .parents = {last},
                                              .condition = plan.model.outcomes[last].condition});
      decision.vectors.push_back({outcome, path.values, path.result, path.isPossible});
    }
    // The region has the end of the decision's bits, and the intrinsic has their start.
    const unsigned start = group.decision->getDecisionParams().BitmapIdx - numbering.NumTestVectors;
    for (InstrProfMCDCTVBitmapUpdate *update : mapping.vectorUpdates)
      if (update->getBitmapIndex()->equalsInt(start))
        plan.vectors.push_back({update, update->getMCDCCondBitmapAddr(), first,
                                static_cast<std::uint32_t>(finder.paths.size())});
    plan.model.decisions.push_back(std::move(decision));
  }
}

} // namespace allele::analysis

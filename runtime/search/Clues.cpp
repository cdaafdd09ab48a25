#include "runtime/search/Clues.h"

namespace allele::search {

using model::SiteId;
using sequence::Comparison;

void Clues::read(std::span<const Comparison> comparisons, SiteId site) {
  comparisons_.assign(comparisons.begin(), comparisons.end());
  telling_.clear();
  for (std::uint32_t index = 0; index < comparisons_.size(); ++index) {
    const SiteId own = comparisons_[index].site;
    if (model::isSet(site) ? own != site : frontier_.objectiveAt(own) == nullptr)
      continue;
    // What a carried distance stands for is the comparison just before it.
    const bool isCarried = program_.sites[own].kind == model::SiteKind::Carried && index > 0;
    telling_.push_back(index - isCarried);
  }
}

const Comparison *Clues::lastTelling() const {
  return telling_.empty() ? nullptr : &comparisons_[telling_.back()];
}

const Comparison *Clues::pickTelling() {
  return telling_.empty() ? nullptr : &comparisons_[random_.pick(telling_)];
}

std::int64_t Clues::pickCase(SiteId site) {
  const Objective *objective = frontier_.objectiveAt(site);
  if (objective && !objective->openCases.empty() && !random_.oneIn(4))
    return random_.pick(objective->openCases);
  const std::vector<model::GoalId> &goals = program_.sites[site].goals;
  const auto fallback = static_cast<std::int64_t>(random_.below(256));
  return goals.empty() ? fallback : program_.outcomeOf(random_.pick(goals)).caseValue.value_or(fallback);
}

std::span<const Patch> Clues::patchesFor(const sequence::Test &test, const Anatomy &anatomy,
                                         const Comparison &comparison) {
  const std::int64_t wantedCase =
      comparison.kind == sequence::ComparisonKind::Switch ? pickCase(comparison.site) : 0;
  return copier_.findPatches(test, anatomy, comparison, wantedCase);
}

bool Clues::patch(sequence::Test &test, const Anatomy &anatomy, std::size_t tellingPercent) {
  if (comparisons_.empty())
    return false;
  const Comparison *comparison = random_.percent(tellingPercent) ? pickTelling() : nullptr;
  if (!comparison) {
    // The last comparisons are the ones that ended the call.
    const std::size_t back = random_.oneIn(2) ? random_.logarithmic(5) : random_.below(comparisons_.size());
    comparison = &comparisons_[comparisons_.size() - 1 - back % comparisons_.size()];
  }
  const std::span<const Patch> patches = patchesFor(test, anatomy, *comparison);
  if (!patches.empty())
    apply(test, anatomy, random_.pick(patches));
  return !patches.empty();
}

} // namespace allele::search

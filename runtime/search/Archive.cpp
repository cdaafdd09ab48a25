#include "runtime/search/Archive.h"

#include "runtime/sequence/Editing.h"

#include <algorithm>
#include <unordered_set>

namespace allele::search {

using model::GoalId;

Archive::Archive(const model::Program &program) : program_(program) {
  best_.rows.resize(program.goals.size());
}

std::size_t Archive::costOf(const Witness &witness) const {
  // However long, a test through the API beats one that goes round it.
  constexpr std::size_t kPerInternalTest = 1 << 24;
  return readingCost(program_, witness.test) + (usesInternals(program_, witness.test) ? kPerInternalTest : 0);
}

bool Archive::wouldGain(const Witness &witness) const {
  const std::size_t cost = costOf(witness);
  return std::ranges::any_of(
      witness.covered, [&](GoalId goal) { return !covers(goal) || cost + cost / 2 < best_[goal].cost; });
}

std::size_t Archive::add(Witness witness) {
  const auto shared = std::make_shared<const Witness>(std::move(witness));
  const std::size_t cost = costOf(*shared);
  std::size_t gained = 0;
  for (const GoalId goal : shared->covered) {
    if (!covers(goal)) {
      ++gained;
      if (program_.goals[goal].kind == model::OutcomeKind::Branch) {
        ++coveredBranches_;
        coveredInSources_ +=
            std::ranges::count(program_.units, program_.functions[program_.goals[goal].function].file,
                               &model::Unit::source) != 0;
      }
    }
    if (!covers(goal) || cost < best_[goal].cost)
      best_[goal] = {shared, cost};
  }
  return gained;
}

bool Archive::covers(const model::McdcCondition &condition) const {
  return std::ranges::any_of(condition.pairs,
                             [&](const auto &pair) { return covers(pair.first) && covers(pair.second); });
}

std::vector<Witness> Archive::witnesses() const {
  std::vector<Witness> witnesses;
  std::unordered_set<const Witness *> seen;
  for (const Best &best : best_)
    if (best.witness && seen.insert(best.witness.get()).second)
      witnesses.push_back(*best.witness);
  return witnesses;
}

} // namespace allele::search

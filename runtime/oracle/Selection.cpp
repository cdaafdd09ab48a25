#include "runtime/oracle/Selection.h"

#include "runtime/sequence/Editing.h"

#include <algorithm>
#include <queue>
#include <set>

namespace allele::oracle {

using model::GoalId;
using model::indexOf;
using model::OutcomeKind;
using options::Criterion;

namespace {

/// These subsume branch coverage. A hunt for faults alone leaves the tests that it has come by.
bool wantsBranches(options::Criteria criteria) {
  return criteria == options::Criteria{Criterion::Fault} ||
         std::ranges::any_of(std::array{Criterion::Branch, Criterion::Mcdc, Criterion::Conditions,
                                        Criterion::Path, Criterion::Mutation},
                             [&](Criterion criterion) { return criteria.has(criterion); });
}

void wantLines(const model::Program &program, const std::vector<bool> &covered, std::vector<bool> &wanted) {
  for (const model::LinkedLine &line : program.lines)
    if (const auto best = std::ranges::max_element(
            line.goals, {}, [&](GoalId goal) { return covered[indexOf(goal)] + wanted[indexOf(goal)]; });
        best != line.goals.end() && covered[indexOf(*best)])
      wanted[indexOf(*best)] = true;
}

} // namespace

std::vector<bool> findWantedGoals(const model::Program &program, std::span<const sequence::Witness> witnesses,
                                  const std::vector<bool> &has) {
  const bool wantsMcdc = program.criteria.has(Criterion::Mcdc);
  const bool wantsFlow = wantsBranches(program.criteria);
  std::vector<bool> covered = has;
  std::vector<bool> wanted = has;
  for (const sequence::Witness &witness : witnesses)
    for (const GoalId goal : witness.covered) {
      covered[indexOf(goal)] = true;
      const OutcomeKind kind = program.goals[goal].kind;
      const bool isFlow =
          kind == OutcomeKind::Entry || kind == OutcomeKind::Branch || kind == OutcomeKind::Block;
      if ((isFlow ? wantsFlow : program.criterionOf(goal).has_value()) &&
          program.functions[program.goals[goal].function].isSought)
        wanted[indexOf(goal)] = true;
    }
  if (program.criteria.has(Criterion::Line))
    wantLines(program, covered, wanted);
  for (const model::McdcCondition &condition : program.conditions) {
    // A pair that shares a vector with another condition's saves a test.
    const auto worth = [&](const std::pair<GoalId, GoalId> &pair) {
      const bool isCovered = covered[indexOf(pair.first)] && covered[indexOf(pair.second)];
      return isCovered ? 1 + wanted[indexOf(pair.first)] + wanted[indexOf(pair.second)] : 0;
    };
    const auto best = std::ranges::max_element(condition.pairs, {}, worth);
    if (wantsMcdc && program.functions[condition.function].isSought && best != condition.pairs.end() &&
        worth(*best) != 0)
      wanted[indexOf(best->first)] = wanted[indexOf(best->second)] = true;
  }
  for (std::size_t goal = 0; goal < has.size(); ++goal)
    wanted[goal] = wanted[goal] && !has[goal];
  return wanted;
}

void renewPurposes(const model::Program &program, std::span<sequence::ObservedTest> tests) {
  std::set<GoalId> taken;
  for (const sequence::ObservedTest &test : tests)
    taken.insert(test.purpose.begin(), test.purpose.end());
  const auto isEntry = [&](GoalId goal) { return program.goals[goal].kind == OutcomeKind::Entry; };
  for (sequence::ObservedTest &test : tests)
    if (std::ranges::all_of(test.purpose, isEntry))
      for (const GoalId goal : test.covered)
        if (program.goals[goal].kind == OutcomeKind::Branch && taken.insert(goal).second)
          test.purpose.push_back(goal);
}

std::vector<Choice> chooseWitnesses(const model::Program &program,
                                    std::span<const sequence::Witness> witnesses, std::vector<bool> wanted) {
  // What any test costs its reader, however short.
  constexpr double kPerTest = 200;
  const auto purposeOf = [&](std::size_t index) {
    std::vector<GoalId> purpose;
    std::ranges::copy_if(witnesses[index].covered, std::back_inserter(purpose),
                         [&](GoalId goal) { return wanted[indexOf(goal)]; });
    return purpose;
  };
  const auto rankOf = [&](std::size_t index) {
    const sequence::Test &test = witnesses[index].test;
    const double yield = static_cast<double>(purposeOf(index).size()) /
                         (kPerTest + static_cast<double>(readingCost(program, test)));
    return std::tuple(!usesInternals(program, test), yield, index);
  };

  std::priority_queue<decltype(rankOf(0))> queue;
  for (std::size_t index = 0; index < witnesses.size(); ++index)
    queue.push(rankOf(index));
  std::vector<Choice> choices;
  while (!queue.empty()) {
    // A yield only ever falls, so one that is up to date and on top is the best.
    const auto stale = queue.top();
    queue.pop();
    const std::size_t index = std::get<std::size_t>(stale);
    if (const auto fresh = rankOf(index); fresh < stale) {
      queue.push(fresh);
    } else if (std::vector<GoalId> purpose = purposeOf(index); !purpose.empty()) {
      for (const GoalId goal : purpose)
        wanted[indexOf(goal)] = false;
      choices.push_back({index, std::move(purpose)});
    }
  }
  return choices;
}

} // namespace allele::oracle

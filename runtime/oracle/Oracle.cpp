#include "runtime/oracle/Oracle.h"

#include "runtime/oracle/Selection.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Minimizer.h"

#include <algorithm>
#include <map>

namespace allele::oracle {
namespace {

using model::GoalId;
using model::indexOf;
using sequence::Depth;
using sequence::Execution;
using sequence::Test;
using sequence::Verdict;

/// For minimising a whole suite, in the units of Execution::cost.
constexpr std::uint64_t kMinimizingBudget = 4'000'000'000;
constexpr std::size_t kFewestTrials = 60;
constexpr std::size_t kMostTrials = 1500;

// A large suite is easier to review with related short tests joined. A small one is best left one case a
// test.
constexpr std::size_t kSmallSuite = 40;
constexpr std::size_t kBranchesPerTest = 4;
constexpr std::size_t kMostCallsWhenMerged = 8;

} // namespace

Oracle::Oracle(const model::Program &program, const contracts::Contracts &contracts, sequence::Runner &runner,
               std::function<void(std::size_t)> onStart)
    : program_(program), contracts_(contracts), runner_(runner), assertions_(program, contracts, runner),
      sharpener_(program, runner, assertions_), onStart_(std::move(onStart)) {}

std::optional<sequence::ObservedTest> Oracle::keep(const sequence::ObservedTest &earlier) {
  std::optional<sequence::ObservedTest> now = assertions_.replayAsAsserted(earlier);
  if (!now)
    return now;
  sharpener_.credit(*now);
  std::erase_if(now->purpose, [&](GoalId goal) {
    const model::Goal &earlierGoal = program_.goals[goal];
    return !earlierGoal.isSlot && earlierGoal.kind != model::OutcomeKind::Mutant &&
           !std::ranges::binary_search(now->covered, goal);
  });
  return now;
}

std::string Oracle::explainFailure(const Test &test) {
  const Execution &execution = runner_.run(test, Depth::Observe);
  if (execution.verdict == Verdict::Failed)
    return "it now fails: " + std::string(execution.failure.kind);
  if (execution.verdict == Verdict::Unruly)
    return "it now takes too much time or memory, or does what no test may";
  if (const auto unmade = std::ranges::mismatch(test.steps, execution.calls).in1; unmade != test.steps.end())
    return "it can no longer call " + program_.callables[test[*unmade].callable].name +
           ", since an earlier call now gives null, throws, releases or exits";
  return "it no longer does the same in every run";
}

std::vector<sequence::ObservedTest> Oracle::makeTests(std::span<const sequence::Witness> witnesses,
                                                      std::span<const sequence::ObservedTest> kept) {
  const std::vector<bool> wanted = findWantedGoals(program_, witnesses, coveredBy(program_, kept));
  const std::vector<Choice> choices = chooseWitnesses(program_, witnesses, wanted);
  std::vector<Draft> drafts;
  for (const Choice &choice : choices) {
    onStart_(choice.witness);
    Draft draft{choice.witness, witnesses[choice.witness], choice.purpose};
    if (minimize(draft, kMinimizingBudget / choices.size()))
      std::ranges::move(split(std::move(draft)), std::back_inserter(drafts));
  }
  dropRedundant(drafts, wanted);
  mergeShortTests(drafts);

  std::vector<sequence::ObservedTest> tests;
  for (const Draft &draft : drafts) {
    onStart_(draft.origin);
    if (std::optional<sequence::ObservedTest> observed =
            assertions_.observe(draft.witness.test, draft.purpose))
      sharpener_.sharpen(tests.emplace_back(std::move(*observed)));
  }
  addKillers(witnesses, tests);
  return tests;
}

/// For the mutants that the search has killed, and the tests so far have not. The shortest go first.
void Oracle::addKillers(std::span<const sequence::Witness> witnesses,
                        std::vector<sequence::ObservedTest> &tests) {
  constexpr std::size_t kTrials = 100;
  std::vector<std::tuple<bool, std::size_t, std::size_t, GoalId>> chances;
  for (std::size_t index = 0; index < witnesses.size(); ++index)
    for (const GoalId goal : witnesses[index].covered)
      if (program_.goals[goal].kind == model::OutcomeKind::Mutant && sharpener_.isAlive(goal))
        chances.emplace_back(usesInternals(program_, witnesses[index].test),
                             readingCost(program_, witnesses[index].test), index, goal);
  std::ranges::sort(chances);
  for (const auto &[isInternal, cost, index, mutant] : chances) {
    onStart_(index);
    const auto kills = [&](Test &candidate) {
      contracts_.enforce(candidate);
      return serves(candidate, {}, 1) && sharpener_.couldKill(candidate, mutant);
    };
    if (Test test = witnesses[index].test; !sharpener_.isAlive(mutant) || !kills(test))
      continue;
    sequence::Minimizer minimizer(program_, witnesses[index].test, kills, kTrials);
    minimizer.minimize();
    // Its parent tells which call is under test.
    std::vector<GoalId> purpose = {program_.goals[mutant].parents[0], mutant};
    std::optional<sequence::ObservedTest> observed = assertions_.observe(minimizer.result(), purpose);
    observed = observed ? observed : assertions_.observe(minimizer.result(), {&mutant, 1});
    if (!observed)
      continue;
    observed->purpose = {mutant};
    sharpener_.sharpen(*observed);
    if (std::ranges::any_of(observed->covered, [&](GoalId goal) {
          return program_.goals[goal].kind == model::OutcomeKind::Mutant;
        }))
      tests.push_back(std::move(*observed));
  }
}

bool Oracle::serves(const Test &test, std::span<const GoalId> purpose, std::uint32_t variation) {
  const Execution &execution = runner_.run(test, Depth::Audit, variation);
  return execution.verdict == Verdict::Passed && execution.calls == test.steps &&
         std::ranges::all_of(purpose, [&](GoalId goal) { return covers(program_, execution, goal); });
}

bool Oracle::minimize(Draft &draft, std::uint64_t costBudget) {
  const std::uint64_t costBefore = runner_.totalCost();
  if (!serves(draft.witness.test, draft.purpose, 0))
    return false;
  const std::size_t trials = std::clamp<std::size_t>(costBudget / (runner_.totalCost() - costBefore + 1),
                                                     kFewestTrials, kMostTrials);
  sequence::Minimizer minimizer(
      program_, draft.witness.test,
      [&](Test &candidate) {
        contracts_.enforce(candidate);
        // The second world catches a candidate that has come to rest on uninitialised memory.
        return serves(candidate, draft.purpose, 0) && serves(candidate, draft.purpose, 1);
      },
      trials);
  minimizer.minimize();
  // If a replay shows that minimising went too far, the test stays as it was.
  for (const Test *test : {&minimizer.result(), static_cast<const Test *>(&draft.witness.test)})
    if (std::vector<GoalId> covered = stableGoalsOf(*test); std::ranges::includes(covered, draft.purpose)) {
      draft.witness = {*test, std::move(covered)};
      return true;
    }
  return false;
}

/// None if the test does not pass every time.
std::vector<GoalId> Oracle::stableGoalsOf(const Test &test) {
  const std::optional<sequence::ObservedTest> observed = assertions_.replay({.test = test});
  return observed ? observed->covered : std::vector<GoalId>();
}

/// Calls that have nothing to do with each other read better as tests of their own.
std::vector<Oracle::Draft> Oracle::split(Draft draft) {
  std::vector<Draft> parts;
  std::vector<GoalId> missing = draft.purpose;
  std::vector<Test> tests = splitApart(draft.witness.test);
  if (tests.size() == 1)
    return {std::move(draft)};
  for (Test &part : tests) {
    std::vector<GoalId> covered = stableGoalsOf(part);
    std::erase_if(missing, [&](GoalId goal) { return std::ranges::binary_search(covered, goal); });
    parts.push_back({draft.origin, {std::move(part), std::move(covered)}, {}});
  }
  return missing.empty() ? parts : std::vector{std::move(draft)};
}

/// Later tests often cover the purpose of an earlier one in passing. Gives each goal to the shortest test
/// left.
void Oracle::dropRedundant(std::vector<Draft> &drafts, const std::vector<bool> &wanted) const {
  const auto keyOf = [&](const Draft &draft) {
    return std::tuple(usesInternals(program_, draft.witness.test), readingCost(program_, draft.witness.test),
                      draft.origin);
  };
  std::ranges::sort(drafts, std::greater(), keyOf);
  // A test through the API is never dropped for an internal one's sake.
  std::array<std::vector<std::uint32_t>, 2> coverers;
  coverers.fill(std::vector<std::uint32_t>(wanted.size()));
  const auto count = [&](const Draft &draft, int change) {
    for (const GoalId goal : draft.witness.covered)
      coverers[std::get<0>(keyOf(draft))][indexOf(goal)] += change;
  };
  for (const Draft &draft : drafts)
    count(draft, 1);
  std::erase_if(drafts, [&](const Draft &draft) {
    const bool isInternal = std::get<0>(keyOf(draft));
    const bool isNeeded = std::ranges::any_of(draft.witness.covered, [&](GoalId goal) {
      return wanted[indexOf(goal)] &&
             coverers[0][indexOf(goal)] + (isInternal ? coverers[1][indexOf(goal)] : 0) == 1;
    });
    if (!isNeeded)
      count(draft, -1);
    return !isNeeded;
  });

  std::ranges::reverse(drafts);
  std::vector<bool> isOpen = wanted;
  for (Draft &draft : drafts) {
    draft.purpose.clear();
    for (const GoalId goal : draft.witness.covered)
      if (isOpen[indexOf(goal)]) {
        isOpen[indexOf(goal)] = false;
        draft.purpose.push_back(goal);
      }
  }
}

/// `drafts` come shortest first.
void Oracle::mergeShortTests(std::vector<Draft> &drafts) {
  std::size_t branches = 0;
  for (const Draft &draft : drafts)
    branches += std::ranges::count_if(draft.purpose, [&](GoalId goal) {
      return program_.goals[goal].kind == model::OutcomeKind::Branch || program_.goals[goal].isSlot;
    });
  const std::size_t enough = std::max(kSmallSuite, branches / kBranchesPerTest);

  std::size_t left = drafts.size();
  // First tests of one function, then tests of one class or file.
  for (const bool byFunction : {true, false}) {
    std::map<std::tuple<std::string, model::UnitId, bool>, Draft *> open;
    for (Draft &draft : drafts) {
      if (left <= enough || draft.purpose.empty() || draft.witness.test.steps.size() >= kMostCallsWhenMerged)
        continue;
      onStart_(draft.origin);
      const Test &test = draft.witness.test;
      const Execution &execution = runner_.run(test, Depth::Observe);
      if (execution.verdict != Verdict::Passed || execution.calls != test.steps)
        continue;
      const model::LinkedCallable &focus =
          program_.callables[test[test.steps[Assertions::findFocus(program_, test, execution, draft.purpose)]]
                                 .callable];
      const std::size_t scope = focus.name.rfind("::");
      const std::string group = byFunction                   ? focus.name
                                : scope == std::string::npos ? focus.file
                                                             : focus.name.substr(0, scope);
      Draft *&host = open[{group, test.home, usesInternals(program_, test)}];
      if (host) {
        Draft merged = *host;
        append(merged.witness.test, test);
        merged.purpose.insert(merged.purpose.end(), draft.purpose.begin(), draft.purpose.end());
        std::ranges::sort(merged.purpose);
        if (minimize(merged, 0) && merged.witness.test.steps.size() <= kMostCallsWhenMerged) {
          *host = std::move(merged);
          draft.purpose.clear();
          --left;
          continue;
        }
      }
      host = &draft;
    }
  }
  std::erase_if(drafts, [](const Draft &draft) { return draft.purpose.empty(); });
}

std::optional<sequence::ObservedTest> Oracle::makeReproducer(const contracts::Finding &finding) {
  const Execution &execution = runner_.run(finding.test, Depth::Observe);
  if (execution.verdict != Verdict::Failed || execution.failure.kind != finding.kind ||
      execution.calls != finding.test.steps)
    return std::nullopt;
  sequence::ObservedTest reproducer{.test = finding.test,
                                    .calls = execution.records,
                                    .focus = finding.test.steps.back(),
                                    .covered = coveredGoals(program_, execution),
                                    .needsIsolation = execution.effects.needsIsolation};
  for (sequence::CallRecord &record : reproducer.calls)
    record.observations.clear();
  return reproducer;
}

} // namespace allele::oracle

#include "runtime/oracle/Slots.h"

#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Minimizer.h"

#include <algorithm>
#include <map>
#include <set>

namespace allele::oracle {
namespace {

using model::GoalId;
using sequence::Execution;
using sequence::NodeId;
using sequence::Test;

constexpr std::size_t kMostTrials = 1000;
/// The shortest witness need not shrink the most.
constexpr std::size_t kMostStarts = 8;

std::optional<Test> shortestFor(const model::Program &program, const contracts::Contracts &contracts,
                                sequence::Runner &runner, std::span<const sequence::Witness> witnesses,
                                GoalId goal) {
  const auto holds = [&](Test &test) {
    contracts.enforce(test);
    const Execution &execution = runner.run(test);
    return execution.verdict == sequence::Verdict::Passed && execution.calls == test.steps &&
           covers(program, execution, goal);
  };
  std::vector<Test> tests;
  for (const sequence::Witness &witness : witnesses)
    if (Test start = witness.test;
        tests.size() < kMostStarts && std::ranges::binary_search(witness.covered, goal) && holds(start)) {
      sequence::Minimizer minimizer(program, start, holds, kMostTrials);
      minimizer.minimize();
      tests.push_back(minimizer.result());
    }
  const auto shortest = std::ranges::min_element(
      tests, {}, [&](const Test &test) { return std::pair(test.steps.size(), readingCost(program, test)); });
  return shortest == tests.end() ? std::nullopt : std::optional(*shortest);
}

} // namespace

void bindSlots(const model::Program &program, sequence::Runner &runner,
               std::span<sequence::Witness> witnesses, const std::function<void(std::size_t)> &onStart) {
  std::set<std::tuple<bool, std::size_t, std::size_t>> order;
  for (std::size_t index = 0; index < witnesses.size(); ++index)
    if (const auto &[test, covered] = witnesses[index]; !covered.empty())
      order.emplace(usesInternals(program, test), readingCost(program, test), index);
  for (const std::size_t index : order | std::views::elements<2>) {
    onStart(index);
    auto &[test, covered] = witnesses[index];
    std::ranges::copy_if(coveredGoals(program, runner.runAndBind(test)), std::back_inserter(covered),
                         [&](GoalId goal) { return program.goals[goal].isSlot; });
    std::ranges::sort(covered);
  }
}

void refillPurposes(const model::Program &program, std::span<sequence::ObservedTest> tests) {
  std::multimap<std::size_t, sequence::ObservedTest *> byCost;
  for (sequence::ObservedTest &test : tests)
    if (!test.name.empty())
      byCost.emplace(readingCost(program, test.test), &test);
  const auto isPath = [&](GoalId goal) { return program.goals[goal].kind == model::OutcomeKind::Path; };
  std::set<GoalId> taken;
  for (sequence::ObservedTest *test : byCost | std::views::values) {
    const NodeId call = model::isSet(test->focus) ? test->focus : test->test.steps.back();
    const model::FunctionId focus = program.callables[test->test[call].callable].function;
    for (GoalId &wanted : test->purpose) {
      if (!program.goals[wanted].isSlot)
        continue;
      const auto fits = [&](GoalId goal) {
        return program.goals[goal].isSlot && isPath(goal) == isPath(wanted) &&
               (!isPath(goal) || program.goals[goal].function == program.goals[wanted].function);
      };
      auto slots = test->covered | std::views::filter(fits);
      const auto best = std::ranges::max_element(slots, {}, [&](GoalId goal) {
        return std::tuple(!taken.contains(goal), program.goals[goal].function == focus,
                          program.outcomeOf(goal).line);
      });
      wanted = best == slots.end() ? model::kNo<GoalId> : *best;
      taken.insert(wanted);
    }
    std::erase(test->purpose, model::kNo<GoalId>);
  }
}

std::vector<sequence::Problem> findDeviations(const model::Program &program,
                                              const contracts::Contracts &contracts, sequence::Runner &runner,
                                              std::span<const sequence::Witness> witnesses) {
  std::vector<bool> covered(program.goals.size());
  for (const sequence::Witness &witness : witnesses)
    for (const GoalId goal : witness.covered)
      covered[model::indexOf(goal)] = true;

  std::vector<sequence::Problem> problems;
  for (sequence::Deviation &deviation : runner.binder()->findDeviations(covered)) {
    const std::optional<Test> test = shortestFor(program, contracts, runner, witnesses, deviation.shownBy);
    if (!test)
      continue;
    const NodeId call = test->steps.back();
    const auto object =
        std::ranges::find(test->operands(call), deviation.type, [&](NodeId id) { return (*test)[id].type; });
    deviation.check.object = object == test->operands(call).end() ? call : *object;
    deviation.check.description = deviation.description;
    const Execution &execution = runner.run(*test, sequence::Depth::Observe);
    sequence::ObservedTest reproducer{.test = *test,
                                      .calls = execution.records,
                                      .focus = call,
                                      .needsIsolation = execution.effects.needsIsolation,
                                      .check = deviation.check};
    for (sequence::CallRecord &record : reproducer.calls)
      record.observations.clear();
    const model::LinkedCallable &callable = program.callables[(*test)[call].callable];
    problems.push_back(
        {deviation.kind, callable.file, callable.line, callable.name, "", std::move(reproducer)});
  }
  return problems;
}

} // namespace allele::oracle

#include "runtime/sequence/Runner.h"

#include "runtime/sequence/Binder.h"

#include <algorithm>

namespace allele::sequence {

const Execution &Runner::runAndBind(const Test &test) {
  for (;; binder()->bind())
    if (const Execution &execution = run(test); execution.verdict != Verdict::Passed || !execution.hasNews)
      return execution;
}

std::vector<model::GoalId> coveredGoals(const model::Program &program, const Execution &execution) {
  std::vector<model::GoalId> goals;
  for (std::size_t counter = 0; counter < execution.counters.size(); ++counter)
    if (execution.counters[counter] != 0 && model::isSet(program.goalOfCounter.rows[counter]))
      goals.push_back(program.goalOfCounter.rows[counter]);
  std::ranges::sort(goals);
  goals.erase(std::ranges::unique(goals).begin(), goals.end());
  return goals;
}

bool covers(const model::Program &program, const Execution &execution, model::GoalId goal) {
  return std::ranges::any_of(program.goals[goal].counters, [&](model::CounterId counter) {
    return execution.counters[model::indexOf(counter)] != 0;
  });
}

} // namespace allele::sequence

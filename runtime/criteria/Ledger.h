// The goals that monitors add to a program, and their counters, which follow the code's own.
#pragma once

#include "runtime/model/Program.h"

namespace allele::criteria {

class Ledger {
public:
  explicit Ledger(model::Program &program) : program(program), counters(program.goalOfCounter.size()) {}

  /// Of `goal`, only the function, the parents, the origins and whether it is a slot count.
  model::CounterId add(model::Goal goal, model::Outcome outcome) {
    const auto counter = static_cast<model::CounterId>(counters.size());
    goal.kind = outcome.kind;
    goal.outcome = program.derivedOutcomes.size();
    goal.counters = {counter};
    goal.vertex = program.functions[goal.function].vertex;
    goal.isDerived = true;
    program.derivedOutcomes.push_back(std::move(outcome));
    program.goalOfCounter.add(program.goals.add(std::move(goal)));
    counters.push_back(0);
    return counter;
  }

  void mark(model::CounterId counter) { counters[model::indexOf(counter)] = 1; }

  model::Program &program;
  std::vector<std::uint8_t> counters;
};

} // namespace allele::criteria

#include "runtime/sequence/Binder.h"

namespace allele::sequence {

void applyBindings(model::Program &program, const std::vector<Binding> &bindings) {
  for (const Binding &binding : bindings) {
    model::Goal &goal = program.goals[binding.slot];
    goal.function = binding.function;
    program.derivedOutcomes[goal.outcome] = {
        .kind = goal.kind, .region = binding.title, .line = binding.line, .text = binding.text};
  }
  for (const model::GoalId id : program.goals.ids())
    if (model::Goal &goal = program.goals[id];
        goal.isSlot && goal.kind == model::OutcomeKind::Transition && program.outcomeOf(id).text.empty())
      goal.kind = model::OutcomeKind::Probe;
}

} // namespace allele::sequence

#include "runtime/criteria/States.h"

#include "runtime/probes/Heap.h"

#include <algorithm>

namespace allele::criteria {
namespace {

using model::bareNameOf;
using model::CallableId;
using model::isSet;
using model::OutcomeKind;
using sequence::NodeId;
using sequence::NodeKind;

constexpr std::size_t kMostTransitions = 256;

bool isNamed(const model::Program &program, const model::LinkedClass &owner, const std::string &name) {
  return ("::" + owner.name).ends_with("::" + name) ||
         std::ranges::any_of(owner.types,
                             [&](model::TypeId type) { return program.types[type].name == name; });
}

} // namespace

States::States(Ledger &ledger, const std::vector<Drawing> &drawings)
    : ledger_(ledger), program_(ledger.program) {
  std::map<std::string, std::uint32_t> numbers;
  for (const model::Callable &callable : program_.callables)
    names_.add(numbers.try_emplace(bareNameOf(callable.name), numbers.size() + 1).first->second);
  machineOfType_.rows.resize(program_.types.size());
  for (const model::LinkedClass &owner : program_.classes) {
    Machine machine{.owner = &owner, .space = StateSpace(owner.stateFields)};
    if (!machine.space.empty() && owner.isUnderTest)
      machine.calls = findCalls(owner);
    if (machine.calls.empty())
      continue;
    for (std::size_t slot = 0; slot < kMostTransitions; ++slot)
      machine.freeSlots.insert(
          machine.freeSlots.begin(),
          ledger.add({.function = program_.callables[machine.calls.begin()->second].function, .isSlot = true},
                     {.kind = OutcomeKind::Transition}));
    machines_.push_back(std::move(machine));
    for (const model::TypeId type : owner.types)
      machineOfType_[type] = machines_.size();
  }

  for (const Drawing &drawing : drawings) {
    const auto machine = std::ranges::find_if(
        machines_, [&](const Machine &other) { return isNamed(program_, *other.owner, drawing.name); });
    if (machine == machines_.end() || machine->isIntended)
      throw std::runtime_error(drawing.file + ": " +
                               (machine != machines_.end()
                                    ? "another file has a machine for " + drawing.name
                                    : "tests can use no class or struct " + drawing.name +
                                          " with an enum or a flag field; name the digraph after one"));
    intend(*machine, drawing);
  }
}

std::map<std::string, CallableId> States::findCalls(const model::LinkedClass &owner) const {
  const auto isOwn = [&](const model::Slot &slot) {
    model::TypeId type = slot.type;
    while (isSet(type) && program_.types[type].kind == model::TypeKind::Pointer)
      type = program_.types[type].element;
    return std::ranges::any_of(owner.types,
                               [&](model::TypeId own) { return program_.baseOffset(own, type).has_value(); });
  };
  std::map<std::string, CallableId> calls;
  for (const CallableId id : program_.callables.ids())
    if (const model::LinkedCallable &callable = program_.callables[id];
        isSet(callable.function) && callable.isUnderTest && callable.access != model::Access::None &&
        (isOwn(callable.result) || std::ranges::any_of(callable.parameters, isOwn)))
      calls.emplace(bareNameOf(callable.name), id);
  return calls;
}

void States::intend(Machine &machine, const Drawing &drawing) {
  std::vector<std::string> names;
  std::ranges::transform(drawing.nodes, std::back_inserter(names), &Drawing::Node::name);
  machine.space = StateSpace(machine.owner->stateFields, names);
  machine.isIntended = true;
  const auto stateOf = [&](std::size_t place, bool mayBeStart) -> std::optional<State> {
    const auto &[name, isStart] = drawing.nodes[place];
    const std::optional<State> state = isStart ? std::nullopt : machine.space.parse(name);
    if (!state && !(mayBeStart && (isStart || name == "new" || name == "start")))
      throw std::runtime_error(drawing.file + ": \"" + name + "\" is no state of " + machine.owner->name);
    return state;
  };
  for (const Drawing::Edge &edge : drawing.edges) {
    const std::optional<State> from = stateOf(edge.from, true);
    const State to = *stateOf(edge.to, false);
    machine.checksStart |= !from;
    if (!from)
      addIntention(machine, {{}, to}, machine.calls.begin()->second);
    if (from && edge.calls.empty())
      throw std::runtime_error(drawing.file + ": the edge from " + drawing.nodes[edge.from].name + " to " +
                               drawing.nodes[edge.to].name + " has no label that names a call");
    for (const std::string &call : from ? edge.calls : std::vector<std::string>()) {
      if (!machine.calls.contains(call))
        throw std::runtime_error(drawing.file + ": tests can call no " + call + " on a " +
                                 machine.owner->name);
      addIntention(machine, {{names_[machine.calls[call]], from}, to}, machine.calls[call]);
    }
  }
}

void States::addIntention(Machine &machine, const Transition &transition, CallableId callable) {
  const model::FunctionId function = program_.callables[callable].function;
  if (machine.transitions.contains(transition))
    return;
  const auto [attempt, isNew] = machine.attempts.try_emplace(transition.first);
  if (isNew)
    attempt->second = ledger_.add({.function = function}, {.kind = OutcomeKind::Probe});
  const sequence::Binding named = bindingOf(machine, transition, {attempt->second, callable, true});
  const model::CounterId counter = ledger_.add(
      {.function = function, .parents = {program_.goalOfCounter[attempt->second]}},
      {.kind = OutcomeKind::Transition, .region = named.title, .line = named.line, .text = named.text});
  machine.transitions.emplace(transition, Known{counter, callable, true});
}

void States::beginRun(const exec::Evaluator &evaluator) {
  evaluator_ = &evaluator;
  objects_.rows.assign(evaluator.test().nodes.size(), {});
  news_.reset();
}

States::Machine *States::machineOf(NodeId id) {
  const sequence::Node &node = evaluator_->test()[id];
  const bool isObject =
      node.kind == NodeKind::Call || node.kind == NodeKind::Output || node.kind == NodeKind::Aggregate;
  return isObject && machineOfType_[node.type] != 0 && !objects_[id].isInvented
             ? &machines_[machineOfType_[node.type] - 1]
             : nullptr;
}

std::optional<State> States::read(const Machine &machine, NodeId id) const {
  const std::byte *object = evaluator_->objectOf(id);
  return evaluator_->isAlive(id) && probes::isReadable(object, machine.owner->size)
             ? std::optional(machine.space.read(object))
             : std::nullopt;
}

void States::beforeCall(NodeId call) {
  const sequence::Test &test = evaluator_->test();
  for (const NodeId id : test.operands(call))
    if (const Machine *machine = machineOf(id)) {
      // A struct of the test's own has no state until a call has prepared it.
      if (test[id].kind == NodeKind::Aggregate && !objects_[id].state)
        objects_[id].isInvented = std::ranges::any_of(test.operands(id), isSet<NodeId>);
      else
        objects_[id].state = read(*machine, id);
    }
}

/// A struct that is still all zeros may have been prepared or not, so that is never held against a drawing.
bool States::mayStartBlank(const Machine &machine) {
  return !machine.isIntended || machine.transitions.contains({Event{}, State{}});
}

void States::afterCall(NodeId call) {
  const sequence::Test &test = evaluator_->test();
  const CallableId callable = test[call].callable;
  const model::LinkedCallable &called = program_.callables[callable];
  const bool isSubjects = model::isSubjects(called.kind);
  std::size_t objectCount = 0;
  for (const NodeId id : test.operands(call)) {
    const model::TypeKind kind = program_.types[test[id].type].kind;
    objectCount += kind == model::TypeKind::Object || kind == model::TypeKind::Struct;
    Machine *machine = machineOf(id);
    const std::optional<State> after = machine ? read(*machine, id) : std::nullopt;
    const std::optional<State> before = std::exchange(objects_[id].state, after);
    // What is assigned or set takes a state that no call of the machine's has led to.
    if (after && (!isSubjects || !isSet(called.function) || called.name.ends_with("operator=")))
      objects_[id].isInvented = before && before != after;
    else if (after && called.isUnderTest && (before || *after != State{} || mayStartBlank(*machine)))
      note(*machine, {{names_[callable], before}, *after}, callable);
  }
  // What comes of another object, as a copy does, may be in any state.
  if (Machine *machine = isSubjects && objectCount == 0 ? machineOf(call) : nullptr)
    if (const std::optional<State> first = read(*machine, call))
      note(*machine, {{names_[callable], std::nullopt}, *first}, callable);
}

void States::note(Machine &machine, Transition transition, CallableId callable) {
  Event &event = transition.first;
  // However an object is made, it must start where the drawing says.
  if (!event.from && machine.checksStart)
    event.call = 0;
  if (const auto attempt = machine.attempts.find(event); attempt != machine.attempts.end())
    ledger_.mark(attempt->second);
  if (const auto known = machine.transitions.find(transition); known != machine.transitions.end())
    ledger_.mark(known->second.counter);
  else if (!news_ && event.from != transition.second && !machine.freeSlots.empty())
    news_ = {&machine, transition, callable};
}

void States::bind() {
  const auto [machine, transition, callable] = *std::exchange(news_, std::nullopt);
  machine->transitions.emplace(transition, Known{machine->freeSlots.back(), callable, false});
  machine->freeSlots.pop_back();
}

sequence::Machine::Transition States::spell(const Machine &machine, const Transition &transition,
                                            const Known &known) const {
  const auto &[event, to] = transition;
  return {.from = event.from ? machine.space.nameOf(*event.from) : "",
          .call = event.call == 0 ? "" : bareNameOf(program_.callables[known.callable].name),
          .to = machine.space.nameOf(to),
          .goal = program_.goalOfCounter[known.counter],
          .isExtra = machine.isIntended && !known.isIntended && (event.from || machine.checksStart)};
}

sequence::Binding States::bindingOf(const Machine &machine, const Transition &transition,
                                    const Known &known) const {
  const auto [from, call, to, goal, isExtra] = spell(machine, transition, known);
  // A constructor that the compiler supplies has no function of its own.
  const model::FunctionId own = program_.callables[known.callable].function;
  const model::FunctionId function = isSet(own) ? own : program_.goals[goal].function;
  return {.slot = goal,
          .function = function,
          .line = from.empty() && !isSet(own) && machine.owner->file == program_.functions[function].file
                      ? machine.owner->line
                      : program_.functions[function].line,
          .text = from.empty() ? "a new " + machine.owner->name + " is " + to
                               : call + " takes " + machine.owner->name + " from " + from + " to " + to,
          .title = (from.empty() ? "" : "from " + from) + " to " + to};
}

void States::describe(std::vector<sequence::Binding> &bindings) const {
  for (const Machine &machine : machines_)
    for (const auto &[transition, known] : machine.transitions)
      if (!known.isIntended)
        bindings.push_back(bindingOf(machine, transition, known));
}

std::vector<sequence::Machine> States::machines() const {
  std::vector<sequence::Machine> described;
  for (const Machine &machine : machines_) {
    // A class whose state no call changes is no machine.
    if (std::ranges::none_of(machine.transitions,
                             [](const auto &entry) { return entry.first.first.from.has_value(); }))
      continue;
    sequence::Machine &result =
        described.emplace_back(sequence::Machine{.name = machine.owner->name,
                                                 .file = machine.owner->file,
                                                 .line = machine.owner->line,
                                                 .isCutShort = machine.freeSlots.empty()});
    std::vector<State> reached;
    for (const auto &[transition, known] : machine.transitions) {
      result.transitions.push_back(spell(machine, transition, known));
      reached.insert(reached.end(), {transition.second, transition.first.from.value_or(transition.second)});
    }
    result.unusedValues = machine.space.valuesBesides(reached);
  }
  return described;
}

std::vector<sequence::Deviation> States::findDeviations(const std::vector<bool> &covered) const {
  const auto isCovered = [&](model::CounterId counter) {
    return covered[model::indexOf(program_.goalOfCounter[counter])];
  };
  std::vector<sequence::Deviation> deviations;
  for (const Machine &machine : machines_)
    for (const auto &[transition, known] : machine.transitions) {
      const bool isExtra = spell(machine, transition, known).isExtra;
      if (isExtra ? !isCovered(known.counter) : !known.isIntended || isCovered(known.counter))
        continue;
      // Where no test even comes to the state, the fault lies earlier.
      model::CounterId shown = isExtra ? known.counter : machine.attempts.at(transition.first);
      // A call that goes elsewhere has passed its guards, and so shows more than one that does nothing.
      for (const auto &[other, rival] : machine.transitions)
        if (!isExtra && other.first == transition.first && !rival.isIntended && isCovered(rival.counter))
          shown = rival.counter;
      const std::string text = bindingOf(machine, transition, known).text;
      if (isCovered(shown))
        deviations.push_back(
            {.kind = isExtra ? "extra-transition" : "missing-transition",
             .description = isExtra ? text + ", which the drawing does not allow"
                                    : "the drawing says that " + text + ", but no test has seen that",
             .shownBy = program_.goalOfCounter[shown],
             .type = machine.owner->types.front(),
             .check = {.state = machine.space.bitsOf(transition.second), .isForbidden = isExtra}});
    }
  return deviations;
}

} // namespace allele::criteria

#include "runtime/criteria/Receivers.h"

#include "runtime/probes/Heap.h"

#include <algorithm>

namespace allele::criteria {
namespace {

using model::bareNameOf;
using model::GoalId;
using model::LinkedClass;

/// Null if there is no pointer to read there.
const void *const *pointerAt(const void *const *address) {
  return probes::isReadable(static_cast<const void *>(address), sizeof(void *))
             ? static_cast<const void *const *>(*address)
             : nullptr;
}

} // namespace

Receivers::Receivers(Ledger &ledger) : ledger_(ledger), expected_(ledger.counters.size()) {
  const model::Program &program = ledger.program;
  std::map<std::string_view, GoalId> entries;
  for (const model::LinkedFunction &function : program.functions) {
    if (function.isUnderTest)
      entries.emplace(std::string_view(function.key).substr(0, function.key.find('@')), function.goals[0]);
    const std::string owner = function.name.substr(0, function.name.rfind("::"));
    if (owner != function.name && bareNameOf(owner) == bareNameOf(function.name))
      constructors_[owner].push_back(function.goals[0]);
  }

  for (const LinkedClass &receiver : program.classes) {
    byKey_[receiver.key] = &receiver;
    if (!receiver.isConcrete || !receiver.isUnderTest || (!receiver.isPolymorphic && receiver.types.empty()))
      continue;
    for (const std::string &symbol : receiver.methods)
      if (const auto entry = entries.find(symbol); entry != entries.end())
        expect(entry->second, receiver,
               program.functions[program.goals[entry->second].function].name + " on a " + receiver.name);
    for (const model::LinkedFunction &function : program.functions)
      for (const auto &[outcome, declared] : function.dispatches)
        if (function.isUnderTest &&
            (declared == receiver.key || std::ranges::count(receiver.bases, declared) != 0))
          expect(function.goals[outcome], receiver,
                 "the call of " + function.outcomes[outcome].text + " with a " + receiver.name);
  }
}

void Receivers::expect(GoalId probe, const LinkedClass &receiver, const std::string &text) {
  const model::Goal place = ledger_.program.goals[probe];
  const auto isKnown = [&](model::CounterId counter) {
    return std::ranges::count(expected_[model::indexOf(counter)], &receiver, &Expectation::receiver) != 0;
  };
  if (std::ranges::any_of(place.counters, isKnown))
    return;
  const model::CounterId added =
      ledger_.add({.function = place.function,
                   .parents = place.kind == model::OutcomeKind::Entry ? std::vector{probe} : place.parents,
                   .origins = constructors_[receiver.name]},
                  {.kind = model::OutcomeKind::Object,
                   .region = "on " + bareNameOf(receiver.name),
                   .line = ledger_.program.outcomeOf(probe).line,
                   .text = text});
  for (const model::CounterId counter : place.counters)
    expected_[model::indexOf(counter)].push_back({&receiver, added});
}

/// In the Itanium ABI, an object starts with a pointer into its virtual table, just past one to its
/// type_info.
const LinkedClass *Receivers::dynamicClassOf(const void *object) {
  const void *const *table = pointerAt(static_cast<const void *const *>(object));
  KnownTable &known = tables_[reinterpret_cast<std::uintptr_t>(table) / sizeof(void *) % tables_.size()];
  if (known.table != static_cast<const void *>(table)) {
    const void *const *type = table ? pointerAt(table - 1) : nullptr;
    const void *name = type ? static_cast<const void *>(pointerAt(type + 1)) : nullptr;
    const auto found =
        probes::isReadable(name, 1) ? byKey_.find(static_cast<const char *>(name)) : byKey_.end();
    known = {static_cast<const void *>(table), found == byKey_.end() ? nullptr : found->second};
  }
  return known.owner;
}

/// Nothing in an object without virtual methods says what it is part of. The test knows that of its own.
bool Receivers::isTestsOwn(const void *object, const LinkedClass &receiver,
                           const exec::Evaluator &evaluator) const {
  const sequence::Test &test = evaluator.test();
  return std::ranges::any_of(test.nodes.ids(), [&](sequence::NodeId id) {
    const std::byte *start = evaluator.objectOf(id);
    return start && object >= start && object < start + receiver.size &&
           std::ranges::count(receiver.types, test[id].type) != 0;
  });
}

void Receivers::receive(std::size_t counter, const void *object, const exec::Evaluator &evaluator) {
  const std::vector<Expectation> &expected = expected_[counter];
  const LinkedClass *dynamic = expected.empty() ? nullptr : dynamicClassOf(object);
  // A base with no virtual methods may lie anywhere in a class that has some.
  for (const auto &[receiver, goal] : expected)
    if (receiver == dynamic ||
        (!dynamic && ledger_.counters[model::indexOf(goal)] == 0 && isTestsOwn(object, *receiver, evaluator)))
      ledger_.mark(goal);
}

} // namespace allele::criteria

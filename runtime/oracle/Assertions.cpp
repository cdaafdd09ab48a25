#include "runtime/oracle/Assertions.h"

#include "runtime/contracts/Cleanup.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::oracle {
namespace {

using model::CallableId;
using model::CallableKind;
using model::GoalId;
using model::isSet;
using model::kNo;
using model::TypeKind;
using sequence::CallRecord;
using sequence::Depth;
using sequence::Execution;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Observation;
using sequence::Test;
using sequence::ValueKind;
using sequence::Verdict;

constexpr std::uint32_t kReplays = 4;
constexpr std::uint32_t kReplaysUnderChance = 64;
constexpr std::size_t kMostCandidates = 48;
constexpr std::size_t kMostInspections = 3;
constexpr std::size_t kMostObservationsOfFocus = 8;

bool isBlank(const Observation &observation) {
  return observation.kind == ValueKind::Null ||
         (observation.kind != ValueKind::NotNull && observation.bits == 0 &&
          observation.bytes.find_first_not_of('\0') == std::string::npos);
}

bool isOfResult(const CallRecord &record, const Observation &observation) {
  return observation.subject == record.call && observation.path.empty();
}

/// The call under test gets all the assertions. The others only show that the scene was set.
void prune(const model::Program &program, const Test &test, CallRecord &record, bool isFocus) {
  const bool returnsPointer =
      sequence::referentOf(program, program.callables[test[record.call].callable].result).isIndirect;
  std::erase_if(record.observations, [&](const Observation &observation) {
    if (isOfResult(record, observation))
      return false;
    // Most of a fresh handle's fields are zero, and say nothing.
    return !isFocus || (observation.subject == record.call && returnsPointer && isBlank(observation));
  });
  if (record.observations.size() > kMostObservationsOfFocus)
    record.observations.resize(kMostObservationsOfFocus);
}

} // namespace

Assertions::Assertions(const model::Program &program, const contracts::Contracts &contracts,
                       sequence::Runner &runner)
    : program_(program), runner_(runner) {
  for (const CallableId id : program.callables.ids()) {
    const model::LinkedCallable &callable = program.callables[id];
    if (callable.access == model::Access::None || callable.kind == CallableKind::Constructor ||
        contracts.isSkipped(id))
      continue;
    const sequence::Referent result = sequence::referentOf(program, callable.result);
    const model::Type &type = program.types[result.type];
    const bool isReadable = result.isPointer ? type.isCharacter && result.isConst
                                             : model::isScalar(type.kind) || type.kind == TypeKind::Text;
    const bool onlyLooks = callable.parameters.size() == 1 &&
                           sequence::referentOf(program, callable.parameters[0]).isConst &&
                           (isSubjects(callable.kind) || callable.kind == CallableKind::Accessor);
    if (isReadable && (onlyLooks || callable.kind == CallableKind::GlobalGetter))
      inspectors_.push_back(id);
  }
}

std::size_t Assertions::findFocus(const model::Program &program, const Test &test, const Execution &execution,
                                  std::span<const GoalId> purpose) {
  std::size_t focus = test.steps.size() - 1;
  std::ptrdiff_t best = -1;
  for (std::size_t position = 0; position < test.steps.size(); ++position) {
    const NodeId step = test.steps[position];
    if (!isSubjects(program.callables[test[step].callable].kind))
      continue;
    const std::ptrdiff_t count =
        std::ranges::count_if(purpose, [&](GoalId goal) { return execution.firstCall[goal] == step; });
    // What comes before sets the scene and what releases comes after, so the last that counts at all wins.
    const bool isRelease = contracts::soundsLikeRelease(program.callables[test[step].callable]);
    if (best <= 0 ? count > 0 || !isRelease || best < 0 : count > 0 && (!isRelease || count > best)) {
      focus = position;
      best = count;
    }
  }
  return focus;
}

std::optional<sequence::ObservedTest> Assertions::observe(const Test &test, std::span<const GoalId> purpose) {
  const Execution &first = runner_.run(test, Depth::Observe, 1);
  if (first.verdict != Verdict::Passed || first.calls != test.steps)
    return std::nullopt;
  const std::size_t focus = findFocus(program_, test, first, purpose);
  std::vector<GoalId> ordered(purpose.begin(), purpose.end());
  const model::FunctionId function = program_.callables[test[test.steps[focus]].callable].function;
  std::ranges::sort(ordered, {}, [&](GoalId goal) {
    return std::tuple(
        first.firstCall[goal] != test.steps[focus], program_.goals[goal].kind != model::OutcomeKind::Branch,
        program_.goals[goal].function != function, -static_cast<std::int64_t>(program_.outcomeOf(goal).line),
        -static_cast<std::int64_t>(goal));
  });

  Test inspected = test;
  std::size_t position = focus;
  for (const Inspection inspection : chooseInspections(test, focus))
    insert(inspected, inspection, ++position);
  // Looking can have effects of its own, and then the test is better without.
  for (const Test *candidate : {static_cast<const Test *>(&inspected), &test}) {
    sequence::ObservedTest observed{.test = normalized(*candidate), .purpose = ordered};
    observed.focus = observed.test.steps[focus];
    if (auto replayed = replay(std::move(observed));
        replayed && std::ranges::includes(replayed->covered, purpose))
      return replayed;
  }
  return std::nullopt;
}

std::optional<sequence::ObservedTest> Assertions::replay(sequence::ObservedTest observed) {
  const Test &test = observed.test;
  for (std::uint32_t variation = 0, last = kReplays; variation <= last; ++variation) {
    const Execution &execution = runner_.run(test, Depth::Observe, variation);
    if (execution.verdict != Verdict::Passed || execution.calls != test.steps)
      return std::nullopt;
    if (variation == 0) {
      observed.calls = execution.records;
      observed.covered = coveredGoals(program_, execution);
      observed.output = execution.output;
    }
    std::erase_if(observed.covered, [&](GoalId goal) { return !covers(program_, execution, goal); });
    if (observed.output != execution.output || execution.effects.usedChance)
      observed.output.reset();
    observed.needsIsolation |= execution.effects.needsIsolation;
    last = execution.effects.usedChance ? kReplaysUnderChance : last;

    for (std::size_t position = 0; position < observed.calls.size(); ++position) {
      CallRecord &kept = observed.calls[position];
      const CallRecord &now = execution.records[position];
      if (kept.threw != now.threw || kept.exception != now.exception || kept.exitStatus != now.exitStatus)
        return std::nullopt;
      // A call that draws on chance may only seem stable, however often it is replayed.
      std::erase_if(kept.observations, [&](const Observation &observation) {
        return std::ranges::count(now.observations, observation) == 0 ||
               (execution.usedChance[position] && observation.kind != ValueKind::NotNull);
      });
    }
  }
  for (CallRecord &record : observed.calls) {
    prune(program_, test, record, record.call == observed.focus);
    const CallableKind kind = program_.callables[test[record.call].callable].kind;
    observed.needsIsolation |= kind == CallableKind::Script || kind == CallableKind::GlobalSetter ||
                               kind == CallableKind::Environment;
  }
  return observed;
}

std::vector<Assertions::Inspection> Assertions::inspectionsOf(const Test &test, NodeId object) const {
  const bool mayUseInternals = usesInternals(program_, test);
  std::vector<Inspection> inspections;
  for (const CallableId id : inspectors_) {
    const model::LinkedCallable &callable = program_.callables[id];
    const bool fits = callable.parameters.empty()
                          ? !isSet(object)
                          : isSet(object) && program_.baseOffset(
                                                 test[object].type,
                                                 sequence::referentOf(program_, callable.parameters[0]).type);
    const bool isInReach = callable.access == model::Access::Header ||
                           (isSet(test.home) && sequence::isVisible(program_, test.home, id) &&
                            (mayUseInternals || callable.access != model::Access::Internal));
    if (fits && isInReach && inspections.size() < kMostCandidates)
      inspections.push_back({id, object});
  }
  return inspections;
}

/// Those that show what the focus changed, or else what its result holds.
std::vector<Assertions::Inspection> Assertions::chooseInspections(const Test &test, std::size_t focus) {
  const NodeId call = test.steps[focus];
  std::vector<Inspection> chosen;
  std::optional<Inspection> fallback;
  const auto consider = [&](NodeId object) {
    for (const Inspection inspection : inspectionsOf(test, object)) {
      if (chosen.size() == kMostInspections)
        return;
      std::optional<Observation> after =
          inspection.callable == test[call].callable ? std::nullopt : look(test, inspection, focus + 1);
      if (!after)
        continue;
      if (object == call ? !isBlank(*after) : look(test, inspection, focus) != after)
        chosen.push_back(inspection);
      else if (!fallback && isSet(object))
        fallback = inspection;
    }
  };
  const auto isObject = [&](NodeId id) {
    const TypeKind kind = program_.types[test[id].type].kind;
    return test[id].kind != NodeKind::Null && test[id].kind != NodeKind::List &&
           (kind == TypeKind::Object || kind == TypeKind::Struct || kind == TypeKind::Sequence);
  };
  const sequence::Referent result =
      sequence::referentOf(program_, program_.callables[test[call].callable].result);
  const bool returnsOperand = result.isIndirect && !result.isPointer && test[call].size != 0 &&
                              test[test.operands(call)[0]].type == result.type;
  if (isObject(call) && !returnsOperand)
    consider(call);
  for (std::size_t index = 0; index < test[call].size; ++index)
    if (isObject(test.operands(call)[index]) &&
        std::ranges::count(test.operands(call).first(index), test.operands(call)[index]) == 0 &&
        sequence::referentOf(program_, test[call], index).isWritable())
      consider(test.operands(call)[index]);
  consider(kNo<NodeId>);

  const bool hasOwnAssertion = result.isPointer || model::isScalar(program_.types[result.type].kind) ||
                               program_.types[result.type].kind == TypeKind::Text;
  if (chosen.empty() && fallback && !hasOwnAssertion)
    chosen.push_back(*fallback);
  return chosen;
}

void Assertions::insert(Test &test, Inspection inspection, std::size_t position) const {
  const NodeId call =
      addCall(program_, test, inspection.callable, std::span(&inspection.object, isSet(inspection.object)));
  test.steps.insert(test.steps.begin() + static_cast<std::ptrdiff_t>(position), call);
}

std::optional<Observation> Assertions::look(const Test &test, Inspection inspection, std::size_t position) {
  Test trial = test;
  insert(trial, inspection, position);
  const Execution &execution = runner_.run(trial, Depth::Observe, 1);
  if (execution.verdict != Verdict::Passed || execution.calls != trial.steps ||
      execution.usedChance[position])
    return std::nullopt;
  const CallRecord &record = execution.records[position];
  if (record.observations.size() != 1 || !isOfResult(record, record.observations[0]))
    return std::nullopt;
  return record.observations[0];
}

} // namespace allele::oracle

#include "runtime/oracle/Assertions.h"

#include "runtime/contracts/Cleanup.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::oracle {
namespace {

using model::CallableKind;
using model::GoalId;
using model::isSet;
using model::kNo;
using model::TypeKind;
using mutation::Inspection;
using mutation::Sighting;
using sequence::CallRecord;
using sequence::Depth;
using sequence::Execution;
using sequence::NodeId;
using sequence::Observation;
using sequence::Test;
using sequence::ValueKind;
using sequence::Verdict;

constexpr std::uint32_t kReplays = 4;
constexpr std::uint32_t kReplaysUnderChance = 64;
constexpr std::size_t kChangesForResult = 3;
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

} // namespace

Assertions::Assertions(const model::Program &program, const contracts::Contracts &contracts,
                       sequence::Runner &runner)
    : program_(program), runner_(runner), inspector_(program, contracts) {}

std::set<Sighting> Assertions::essentialsOf(const sequence::ObservedTest &observed, bool isAll) const {
  std::set<Sighting> all;
  std::set<Sighting> essentials;
  const auto focus = static_cast<std::size_t>(std::ranges::find(observed.test.steps, observed.focus) -
                                              observed.test.steps.begin());
  for (std::size_t step = 0; step < observed.calls.size(); ++step) {
    const CallRecord &record = observed.calls[step];
    const bool isHandle =
        sequence::referentOf(program_, program_.callables[observed.test[record.call].callable].result)
            .isIndirect;
    for (std::size_t index = 0, kept = 0; index < record.observations.size(); ++index) {
      const Observation &observation = record.observations[index];
      // Most of a fresh handle's fields are zero, and say nothing.
      if (!isOfResult(record, observation) &&
          (step != focus || (observation.subject == record.call && isHandle && isBlank(observation)) ||
           kept == kMostObservationsOfFocus))
        continue;
      ++kept;
      all.emplace(step, index);
      if (step == focus && observation.subject == record.call)
        essentials.emplace(step, index);
    }
  }
  if (isAll)
    return all;
  // With no result, the first things that it changes, or that a look after it shows, stand for one.
  if (essentials.empty())
    std::ranges::copy(std::ranges::subrange(all.lower_bound({focus, 0}), all.end()) |
                          std::views::take(kChangesForResult),
                      std::inserter(essentials, essentials.end()));
  return essentials.empty() ? all : essentials;
}

void Assertions::keepOnly(sequence::ObservedTest &observed, const std::set<Sighting> &kept) {
  for (std::size_t step = 0; step < observed.calls.size(); ++step) {
    std::size_t index = 0;
    std::erase_if(observed.calls[step].observations,
                  [&](const Observation &) { return !kept.contains({step, index++}); });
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
    inspector_.insert(inspected, inspection, ++position);
  // Looking can have effects of its own, and then the test is better without.
  for (const Test *candidate : {static_cast<const Test *>(&inspected), &test}) {
    sequence::ObservedTest observed{.test = normalized(*candidate), .purpose = ordered};
    observed.focus = observed.test.steps[focus];
    if (auto replayed = replay(std::move(observed));
        replayed && std::ranges::all_of(purpose, [&](GoalId goal) {
          return program_.goals[goal].kind == model::OutcomeKind::Mutant ||
                 std::ranges::binary_search(replayed->covered, goal);
        }))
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
  for (const CallRecord &record : observed.calls) {
    const CallableKind kind = program_.callables[test[record.call].callable].kind;
    observed.needsIsolation |= kind == CallableKind::Script || kind == CallableKind::GlobalSetter ||
                               kind == CallableKind::Environment;
  }
  return observed;
}

std::optional<sequence::ObservedTest> Assertions::replayAsAsserted(const sequence::ObservedTest &observed) {
  std::optional<sequence::ObservedTest> now = replay(observed);
  if (!now)
    return now;
  std::set<Sighting> kept = essentialsOf(*now, observed.calls.empty());
  for (std::size_t step = 0; step < std::min(observed.calls.size(), now->calls.size()); ++step)
    for (std::size_t index = 0; const Observation &seen : now->calls[step].observations) {
      if (std::ranges::any_of(observed.calls[step].observations, [&](const Observation &earlier) {
            return earlier.subject == seen.subject && earlier.path == seen.path;
          }))
        kept.emplace(step, index);
      ++index;
    }
  keepOnly(*now, kept);
  return now;
}

/// Those that show what the focus changed, or else what its result holds.
std::vector<Inspection> Assertions::chooseInspections(const Test &test, std::size_t focus) {
  const NodeId call = test.steps[focus];
  std::vector<Inspection> chosen;
  std::optional<Inspection> fallback;
  const auto consider = [&](NodeId object) {
    for (const Inspection inspection : inspector_.inspectionsOf(test, object)) {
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
  const sequence::Referent result =
      sequence::referentOf(program_, program_.callables[test[call].callable].result);
  const bool returnsOperand = result.isIndirect && !result.isPointer && test[call].size != 0 &&
                              test[test.operands(call)[0]].type == result.type;
  if (inspector_.isObject(test, call) && !returnsOperand)
    consider(call);
  for (std::size_t index = 0; index < test[call].size; ++index)
    if (inspector_.isObject(test, test.operands(call)[index]) &&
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

std::optional<Observation> Assertions::look(const Test &test, Inspection inspection, std::size_t position) {
  Test trial = test;
  inspector_.insert(trial, inspection, position);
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

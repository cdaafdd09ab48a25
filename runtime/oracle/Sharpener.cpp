#include "runtime/oracle/Sharpener.h"

#include "runtime/sequence/Editing.h"

#include <algorithm>
#include <set>

namespace allele::oracle {
namespace {

using model::GoalId;
using mutation::Effect;
using mutation::Sighting;
using sequence::ObservedTest;

/// After this many tests, a mutant is tried only on one that is in the suite for its sake.
constexpr std::uint32_t kMostEscapes = 12;

/// Greedy set cover. Adds to `chosen` until each of the effects has a difference in it.
void cover(std::vector<Effect> effects, std::set<Sighting> &chosen) {
  for (;;) {
    std::erase_if(effects, [&](const Effect &effect) {
      return effect.differences.empty() || std::ranges::any_of(effect.differences, [&](const Sighting &seen) {
               return chosen.contains(seen);
             });
    });
    std::map<Sighting, std::size_t> kills;
    for (const Effect &effect : effects)
      for (const Sighting &seen : effect.differences)
        ++kills[seen];
    if (kills.empty())
      return;
    chosen.insert(std::ranges::max_element(kills, {}, [](const auto &entry) { return entry.second; })->first);
  }
}

} // namespace

Sharpener::Sharpener(const model::Program &program, sequence::Runner &runner, Assertions &assertions)
    : program_(program), assertions_(assertions), trial_(program, runner) {
  for (const model::LinkedMutant &mutant : program.mutants)
    alive_.push_back(mutant.goal);
}

std::vector<GoalId> Sharpener::infectedBy(const sequence::Test &test, std::span<const GoalId> purpose) {
  std::set<GoalId> infected;
  for (const auto &[mutant, distance] : trial_.watch(test, alive_))
    if (distance == 0 && (++escapes_[mutant] <= kMostEscapes || std::ranges::count(purpose, mutant) != 0))
      infected.insert(mutant);
  return {infected.begin(), infected.end()};
}

bool Sharpener::couldKill(const sequence::Test &test, GoalId mutant) {
  // A look at what a removed call has made would bring that call back.
  const std::optional<ObservedTest> expected = trial_.inspect(assertions_.inspector(), normalized(test));
  return expected && trial_.run(*expected, mutant).kills();
}

void Sharpener::bury(ObservedTest &test, std::vector<GoalId> killed) {
  std::ranges::sort(killed);
  std::erase_if(alive_, [&](GoalId mutant) { return std::ranges::binary_search(killed, mutant); });
  test.covered.insert(test.covered.end(), killed.begin(), killed.end());
  std::ranges::sort(test.covered);
}

void Sharpener::credit(ObservedTest &test) {
  std::vector<GoalId> killed = infectedBy(test.test, test.purpose);
  std::erase_if(killed, [&](GoalId mutant) { return !trial_.run(test, mutant).kills(); });
  bury(test, std::move(killed));
}

/// Adds the inspections that would kill some of them.
void Sharpener::lookFurther(ObservedTest &test, std::span<const GoalId> survivors) {
  const mutation::Inspector &inspector = assertions_.inspector();
  const std::optional<ObservedTest> inspected =
      survivors.empty() ? std::nullopt : trial_.inspect(inspector, test.test);
  if (!inspected || inspected->test.steps.size() == test.test.steps.size())
    return;
  std::vector<Effect> effects;
  effects.reserve(survivors.size());
  for (const GoalId mutant : survivors)
    effects.push_back(trial_.run(*inspected, mutant));
  std::set<Sighting> chosen;
  cover(std::move(effects), chosen);

  sequence::Test longer = inspected->test;
  std::erase_if(longer.steps, [&](sequence::NodeId step) {
    return model::indexOf(step) >= test.test.nodes.size() &&
           std::ranges::none_of(
               chosen, [&](const Sighting &seen) { return inspected->test.steps[seen.first] == step; });
  });
  if (longer.steps.size() == test.test.steps.size())
    return;
  const auto focus = std::ranges::find(longer.steps, test.focus) - longer.steps.begin();
  ObservedTest candidate{.test = normalized(longer), .purpose = test.purpose};
  candidate.focus = candidate.test.steps.at(focus);
  if (std::optional<ObservedTest> replayed = assertions_.replay(std::move(candidate));
      replayed && std::ranges::includes(replayed->covered, test.covered))
    test = std::move(*replayed);
}

/// An inspection that is left with no assertion goes, unless the test covers less without it.
void Sharpener::dropIdleInspections(ObservedTest &test) {
  ObservedTest shorter = test;
  std::erase_if(shorter.calls, [&](const sequence::CallRecord &record) {
    const bool isIdle = record.call != test.focus && record.observations.empty() && !record.threw &&
                        assertions_.inspector().onlyLooks(test.test[record.call].callable) &&
                        std::ranges::count(test.test.operandPool, record.call) == 0;
    return isIdle && std::erase(shorter.test.steps, record.call) != 0;
  });
  if (shorter.calls.size() == test.calls.size())
    return;
  const auto focus = std::ranges::find(shorter.test.steps, test.focus) - shorter.test.steps.begin();
  // No other node goes with an inspection, so those after it just move up.
  const auto movedUp = [&](sequence::NodeId id) {
    return static_cast<sequence::NodeId>(
        model::indexOf(id) - std::ranges::count_if(test.test.steps, [&](sequence::NodeId step) {
          return step < id && std::ranges::count(shorter.test.steps, step) == 0;
        }));
  };
  for (sequence::CallRecord &record : shorter.calls)
    for (sequence::Observation &observation : record.observations)
      observation.subject = movedUp(observation.subject);
  const std::size_t nodes = test.test.nodes.size() - (test.calls.size() - shorter.calls.size());
  shorter.test = normalized(shorter.test);
  shorter.focus = shorter.test.steps.at(focus);
  if (std::optional<ObservedTest> replayed =
          shorter.test.nodes.size() == nodes ? assertions_.replayAsAsserted(shorter) : std::nullopt;
      replayed && std::ranges::all_of(test.purpose, [&](GoalId goal) {
        return program_.goals[goal].kind == model::OutcomeKind::Mutant ||
               std::ranges::binary_search(replayed->covered, goal);
      }))
    test = std::move(*replayed);
}

void Sharpener::sharpen(ObservedTest &test) {
  const std::vector<GoalId> infected = infectedBy(test.test, test.purpose);
  std::vector<GoalId> killed;
  std::vector<GoalId> survivors;
  std::vector<Effect> effects;
  const auto tryAll = [&] {
    killed.clear();
    survivors.clear();
    effects.clear();
    for (const GoalId mutant : infected)
      (effects.emplace_back(trial_.run(test, mutant)).kills() ? killed : survivors).push_back(mutant);
  };
  tryAll();
  const std::size_t steps = test.test.steps.size();
  lookFurther(test, survivors);
  if (test.test.steps.size() != steps)
    tryAll();

  std::set<Sighting> chosen = assertions_.essentialsOf(test, program_.mutants.empty());
  cover(std::move(effects), chosen);
  Assertions::keepOnly(test, chosen);
  const std::size_t stepsBefore = test.test.steps.size();
  dropIdleInspections(test);
  if (test.test.steps.size() != stepsBefore)
    tryAll();
  bury(test, std::move(killed));
}

} // namespace allele::oracle

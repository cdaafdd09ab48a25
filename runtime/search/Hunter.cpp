#include "runtime/search/Hunter.h"

#include "runtime/sequence/Values.h"

#include <algorithm>
#include <cmath>

namespace allele::search {
namespace {

using model::GoalId;
using model::indexOf;
using sequence::Test;

/// After this many, ever fewer of the tests that infect a mutant are tried on it.
constexpr std::uint32_t kEasyEscapes = 8;
constexpr std::uint32_t kTurnsBeforeSolver = 2;

bool isBoundary(const model::LinkedMutant &mutant) {
  return model::isSet(mutant.comparison) && mutant.kind != model::MutantKind::Negation;
}

} // namespace

Hunter::Hunter(const model::Program &program, const contracts::Contracts &contracts, sequence::Runner &runner,
               Judge &judge, Random &random)
    : program_(program), contracts_(contracts), runner_(runner), judge_(judge), random_(random),
      inspector_(program, contracts), trial_(program, runner), isSurveyed_(program.goals.size()) {
  for (const model::LinkedMutant &mutant : program.mutants)
    if (program.functions[program.goals[mutant.goal].function].isSought)
      alive_.push_back(mutant.goal);
}

bool Hunter::isAlive(GoalId mutant) const {
  return !judge_.archive().covers(mutant) && !judge_.frontier().isRuledOut(mutant);
}

void Hunter::refresh() {
  std::erase_if(alive_, [&](GoalId mutant) { return !isAlive(mutant); });
  std::erase_if(reached_, [&](const auto &entry) { return !isAlive(entry.first); });
  if (std::exchange(discoveriesSeen_, judge_.discoveries()) == judge_.discoveries())
    return;
  for (Witness &witness : judge_.archive().witnesses()) {
    bool isNew = false;
    for (const GoalId goal : witness.covered)
      if (program_.goals[goal].kind < model::OutcomeKind::Probe && !isSurveyed_[indexOf(goal)])
        isNew = isSurveyed_[indexOf(goal)] = true;
    if (isNew)
      unsurveyed_.push_back(std::move(witness.test));
  }
}

bool Hunter::isSettled() {
  refresh();
  return unsurveyed_.empty() && reached_.empty();
}

std::vector<sequence::Lead> Hunter::leads() {
  std::vector<sequence::Lead> leads;
  for (const auto &[mutant, prey] : reached_)
    if (prey.turns >= kTurnsBeforeSolver && isAlive(mutant))
      leads.push_back({.test = prey.closest, .goals = {mutant}});
  return leads;
}

bool Hunter::hunt(const Turn &turn, Breeder &breeder, bool onlyBoundaries) {
  refresh();
  judge_.limitCost(UINT64_MAX);
  executionLimit_ = turn.executionLimit;
  if (!unsurveyed_.empty()) {
    for (; !unsurveyed_.empty() && turn.mayGoOn(); unsurveyed_.pop_back())
      survey(unsurveyed_.back());
    return true;
  }
  const std::pair<const GoalId, Prey> *chosen = nullptr;
  for (const auto &entry : reached_)
    if ((!onlyBoundaries || (isBoundary(program_.mutantOf(entry.first)) && entry.second.distance != 0)) &&
        (!chosen || entry.second.turns < chosen->second.turns))
      chosen = &entry;
  if (chosen && chosen->second.distance == 0 && random_.oneIn(2))
    roam(turn, breeder, chosen->first);
  else if (chosen)
    chase(turn, breeder, chosen->first);
  return chosen != nullptr;
}

void Hunter::survey(const Test &test) {
  std::vector<GoalId> infected;
  for (const auto &[mutant, distance] : trial_.watch(test, alive_)) {
    if (!isAlive(mutant))
      continue;
    Prey &prey = reached_[mutant];
    if (distance < prey.distance ||
        (distance == prey.distance && test.nodes.size() < prey.closest.nodes.size())) {
      prey.closest = test;
      prey.distance = distance;
    }
    prey.escapes += distance == 0 ? 1 : 0;
    if (distance == 0 &&
        (prey.escapes <= kEasyEscapes || random_.oneIn(static_cast<std::size_t>(std::sqrt(prey.escapes)))))
      infected.push_back(mutant);
  }
  strike(test, infected);
}

void Hunter::strike(const Test &test, std::span<const GoalId> mutants) {
  const auto killedBy = [&](const Test &candidate, std::span<const GoalId> some, bool mayLeak) {
    std::vector<GoalId> killed;
    if (const std::optional<sequence::ObservedTest> expected =
            some.empty() ? std::nullopt : trial_.inspect(inspector_, candidate))
      std::ranges::copy_if(some, std::back_inserter(killed), [&](GoalId mutant) {
        return runner_.executions() < executionLimit_ && trial_.run(*expected, mutant, mayLeak).kills();
      });
    return killed;
  };
  // Most do not show, and finding out how to release what a test owns costs more than a look.
  const bool mayLeak = runner_.run(test, sequence::Depth::Audit).verdict != sequence::Verdict::Passed;
  std::vector<GoalId> killed = killedBy(test, mutants, mayLeak);
  const std::optional<Test> whole = killed.empty() ? std::nullopt : judge_.complete(test);
  if (whole && mayLeak)
    killed = killedBy(*whole, killed, false);
  if (whole && !killed.empty()) {
    std::ranges::sort(killed);
    killed.erase(std::ranges::unique(killed).begin(), killed.end());
    judge_.admitKiller({*whole, killed});
  }
}

bool Hunter::attempt(Test &test, GoalId mutant) {
  contracts_.enforce(test);
  const std::vector<sequence::Infection> infections = trial_.watch(test, {&mutant, 1});
  Prey &prey = reached_.at(mutant);
  const std::uint64_t distance =
      infections.empty() ? UINT64_MAX
                         : std::ranges::min(infections, {}, &sequence::Infection::distance).distance;
  if (distance > prey.distance)
    return false;
  const Test bare = contracts::withoutSkippedCalls(test, runner_.run(test));
  if (distance == 0)
    strike(bare, {&mutant, 1});
  // Among equals it drifts, and seldom to a longer test.
  const bool takesOver =
      distance < prey.distance || random_.oneIn(bare.steps.size() > prey.closest.steps.size() ? 16 : 4);
  if (takesOver) {
    prey.closest = bare;
    prey.distance = distance;
  }
  if (!isAlive(mutant))
    unsurveyed_.push_back(bare);
  return takesOver;
}

/// Most comparisons are of an input, give or take something.
void Hunter::jumpToBoundary(const Turn &turn, GoalId mutant) {
  const Test start = reached_.at(mutant).closest;
  const sequence::Integer gap = reached_.at(mutant).distance - 1;
  for (const sequence::NodeId id : start.nodes.ids()) {
    const model::Type &type = program_.types[start[id].type];
    if (start[id].kind != sequence::NodeKind::Scalar || type.kind == model::TypeKind::Enum ||
        type.size > sizeof(double))
      continue;
    for (const sequence::Integer step : {gap, -gap, gap + 1, -gap - 1, gap - 1, 1 - gap}) {
      if (!turn.mayGoOn() || !isAlive(mutant))
        return;
      Test child = start;
      child[id].bits = sequence::fromInteger(type, sequence::toInteger(type, start[id].bits) + step);
      attempt(child, mutant);
    }
  }
}

/// A mutant that differs unseen needs another context. The tests that hold its function's counters have many.
void Hunter::roam(const Turn &turn, Breeder &breeder, GoalId mutant) {
  ++reached_.at(mutant).turns;
  const GoalId parent = program_.goals[mutant].parents[0];
  const model::LinkedFunction &function = program_.functions[program_.goals[mutant].function];
  const auto &counters = program_.goals[random_.oneIn(2) ? parent : random_.pick(function.goals)].counters;
  if (counters.empty())
    return;
  const Objective objective{.goal = parent};
  breeder.adopt(judge_.population().pickReaching(random_.pick(counters), random_), &objective);
  for (survey(Test(breeder.parent())); turn.mayGoOn() && isAlive(mutant);)
    if (Test *child = breeder.propose(objective, random_.oneIn(4) ? &reached_.at(mutant).closest : nullptr)) {
      contracts_.enforce(*child);
      if (const sequence::Execution &execution = runner_.run(*child);
          execution.verdict == sequence::Verdict::Passed)
        survey(contracts::withoutSkippedCalls(*child, execution));
    }
}

void Hunter::chase(const Turn &turn, Breeder &breeder, GoalId mutant) {
  Prey &prey = reached_.at(mutant);
  const GoalId parent = program_.goals[mutant].parents[0];
  // The closest test may be a dead end, where another that reaches the same place is not.
  if (++prey.turns % 4 == 0 && !program_.goals[parent].counters.empty()) {
    Test other = judge_.population().pickReaching(random_.pick(program_.goals[parent].counters), random_);
    const std::uint64_t before = std::exchange(prey.distance, UINT64_MAX - 1);
    prey.distance = attempt(other, mutant) ? prey.distance : before;
  }
  if (prey.distance != 0)
    jumpToBoundary(turn, mutant);
  const Objective objective{.goal = parent, .site = program_.mutantOf(mutant).comparison};
  for (bool hasMoved = true; turn.mayGoOn() && isAlive(mutant);) {
    if (hasMoved)
      breeder.adopt(prey.closest, &objective);
    Test *child =
        breeder.propose(objective, random_.oneIn(8) ? &judge_.population().pickMate(random_) : nullptr);
    hasMoved = !child || attempt(*child, mutant);
  }
}

} // namespace allele::search

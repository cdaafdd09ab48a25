#include "runtime/search/Frontier.h"

#include <algorithm>

namespace allele::search {

using model::GoalId;
using model::indexOf;
using model::isSet;
using model::OutcomeKind;
using model::SiteId;
using options::Criterion;
using sequence::Watch;

Frontier::Frontier(const model::Program &program, const Archive &archive, const Population &population,
                   sequence::Runner &runner, options::Shard shard)
    : program_(program), archive_(archive), population_(population), runner_(runner), shard_(shard),
      isRuledOut_(program.goals.size()), isSuspected_(program.functions.size(), program.suspicions.empty()) {
  for (const model::Suspicion &suspicion : program.suspicions)
    for (const model::SourceLine &step : suspicion.path)
      if (const model::LinkedLine *line = program.lineAt(step))
        isSuspected_[indexOf(line->function)] = true;
  for (const SiteId id : program.sites.ids()) {
    const model::LinkedSite &site = program.sites[id];
    bySite_.add({.site = id});
    const bool isWatched = !site.goals.empty() || (site.check && program.criteria.has(Criterion::Fault));
    toBeat_.add(isWatched && program.functions[site.function].isUnderTest &&
                        program.functions[site.function].isSought
                    ? UINT64_MAX
                    : 0);
  }
  for (const GoalId id : program.goals.ids())
    byGoal_.add({.goal = id});
  refresh();
}

void Frontier::offer(const sequence::Test &test, const sequence::Execution &execution) {
  for (const auto &[site, distance] : execution.distances) {
    if (distance >= toBeat_[site]) [[likely]]
      continue;
    Objective &objective = bySite_[site];
    if (program_.sites[site].check && objective.closest.steps.empty())
      checks_.push_back(&objective);
    toBeat_[site] = distance;
    objective.fitness = {0, distance};
    objective.beside = model::kNo<model::CounterId>;
    objective.closest = test;
    objective.closest.steps = execution.calls;
    objective.closest = normalized(objective.closest);
    objective.isFresh = true;
  }
}

bool Frontier::isWanted(GoalId id) const {
  const model::Goal &goal = program_.goals[id];
  return goal.kind < OutcomeKind::Probe && !archive_.covers(id) && !isRuledOut_[indexOf(id)] &&
         !goal.counters.empty() && program_.functions[goal.function].isUnderTest &&
         program_.functions[goal.function].isSought &&
         (goal.kind != OutcomeKind::Vector || goal.isCombination || isNeededVector_[indexOf(id)]);
}

void Frontier::ruleOut(std::span<const GoalId> goals) {
  for (const GoalId goal : goals)
    isRuledOut_[indexOf(goal)] = true;
  if (!goals.empty())
    refresh();
}

void Frontier::refresh() {
  isNeededVector_.assign(program_.goals.size(), false);
  for (const model::McdcCondition &condition : program_.conditions)
    if (program_.criteria.has(Criterion::Mcdc) && !archive_.covers(condition))
      for (const auto &[first, second] : condition.pairs)
        if (!isRuledOut_[indexOf(first)] && !isRuledOut_[indexOf(second)])
          isNeededVector_[indexOf(first)] = isNeededVector_[indexOf(second)] = true;

  open_.clear();
  for (const SiteId site : program_.sites.ids())
    if (toBeat_[site] != 0 && !program_.sites[site].check)
      refreshSite(site);
  isSettled_ = true;
  for (const GoalId id : program_.goals.ids()) {
    const model::Goal &goal = program_.goals[id];
    if (!isWanted(id))
      continue;
    isSettled_ &= goal.kind == OutcomeKind::Flag;
    const auto isCovered = [&](GoalId parent) { return archive_.covers(parent); };
    if (goal.sites.empty() &&
        (goal.kind == OutcomeKind::Entry || std::ranges::any_of(goal.parents, isCovered)))
      open_.push_back(&byGoal_[id]);
  }
}

void Frontier::refreshSite(SiteId id) {
  const model::LinkedSite &site = program_.sites[id];
  Objective &objective = bySite_[id];
  const std::size_t casesBefore = objective.openCases.size();
  objective.goal = model::kNo<GoalId>;
  objective.openCases.clear();
  bool isInReach = false;
  for (const GoalId goal : site.goals) {
    if (!isWanted(goal))
      continue;
    objective.goal = goal;
    isInReach |= std::ranges::any_of(program_.goals[goal].parents,
                                     [&](GoalId parent) { return archive_.covers(parent); });
    if (const std::optional<std::int64_t> value = program_.outcomeOf(goal).caseValue)
      objective.openCases.push_back(*value);
  }
  if (!isSet(objective.goal)) {
    toBeat_[id] = 0;
    objective.closest = {};
  } else if (objective.openCases.size() != casesBefore) {
    // The case that it was closest to has been covered.
    toBeat_[id] = UINT64_MAX;
    objective.effort /= 2;
  }
  if (isInReach || !objective.closest.steps.empty())
    open_.push_back(&objective);
  watch(objective);
}

void Frontier::watch(const Objective &objective) const {
  if (!isSet(objective.site))
    return;
  // Checks are many, and mostly cannot fail, so only traces and their own turns measure them.
  Watch watch = isSet(objective.goal) ? Watch::Briefly : Watch::Off;
  if (&objective == focused_ && isOpen(objective))
    watch = Watch::Fully;
  runner_.watch(objective.site, watch, objective.openCases);
}

void Frontier::watchAsBefore(SiteId site) const {
  if (isSet(site))
    watch(bySite_[site]);
}

void Frontier::focus(Objective *objective) {
  const Objective *before = std::exchange(focused_, objective);
  for (const Objective *changed : {before, static_cast<const Objective *>(objective)})
    if (changed)
      watch(*changed);
}

bool Frontier::isBesideFocus(const sequence::Execution &execution) const {
  return focused_ && isSet(focused_->beside) && execution.counters[indexOf(focused_->beside)] != 0;
}

bool Frontier::isOpen(const Objective &objective) const {
  return isSet(objective.site) ? toBeat_[objective.site] != 0 : isWanted(objective.goal);
}

model::CounterId Frontier::counterNear(const Objective &objective) const {
  if (isSet(objective.beside) || !isSet(objective.site))
    return objective.beside;
  const model::LinkedSite &site = program_.sites[objective.site];
  // A check has no goals of its own, so its function's entry stands in.
  for (const GoalId goal :
       site.check ? std::span(program_.functions[site.function].goals).first(1) : site.goals)
    for (const model::CounterId counter : program_.goals[goal].counters)
      if (population_.holderOf(counter))
        return counter;
  return objective.beside;
}

const Objective *Frontier::objectiveAt(SiteId site) const {
  return isSet(site) && isSet(bySite_[site].goal) ? &bySite_[site] : nullptr;
}

/// Without a distance, the closest test is one that takes another way out of the same branch, or else the way
/// in.
void Frontier::approach(Objective &objective) const {
  const model::Goal &goal = program_.goals[objective.goal];
  const model::LinkedFunction &function = program_.functions[goal.function];
  const model::Outcome &outcome = function.outcomes[goal.outcome];
  const auto consider = [&](GoalId near, std::uint32_t approachLevel) {
    for (const model::CounterId counter : program_.goals[near].counters)
      if (const auto &individual = population_.holderOf(counter);
          individual && Fitness{approachLevel, Fitness::kFlat} < objective.fitness) {
        objective.fitness = {approachLevel, Fitness::kFlat};
        objective.closest = individual->test;
        objective.beside = counter;
      }
  };
  for (std::size_t index = 0; index < function.outcomes.size() && outcome.kind != OutcomeKind::Entry; ++index)
    if (function.outcomes[index].kind == outcome.kind && function.outcomes[index].line == outcome.line &&
        function.outcomes[index].region == outcome.region)
      consider(function.goals[index], 0);
  for (const GoalId parent : goal.parents)
    consider(parent, 1);
}

std::uint64_t Frontier::standingOf(const Objective &objective) const {
  constexpr std::uint64_t kAgainstOthers = 8;
  const auto [index, count] = shard_;
  const model::FunctionId function = objective.functionIn(program_);
  const bool isOwn =
      indexOf(function) % count == index && isSuspected_[indexOf(program_.firstCopyOf(function))];
  return objective.effort * (isOwn ? 1 : kAgainstOthers);
}

std::vector<sequence::NearMiss> Frontier::nearMisses() const {
  constexpr std::size_t kMost = 2000;
  std::vector<sequence::NearMiss> misses;
  for (const Objective *objective : open_)
    if (objective->fitness < Fitness{0, Fitness::kFlat} && misses.size() < kMost &&
        program_.goals[objective->goal].kind == OutcomeKind::Branch)
      misses.push_back({.site = objective->site,
                        .cases = objective->openCases,
                        .distance = objective->fitness.distance,
                        .closest = {.test = objective->closest}});
  return misses;
}

std::vector<sequence::Lead> Frontier::leads() {
  std::vector<sequence::Lead> leads;
  for (Objective *objective : open_) {
    if (objective->fitness.approachLevel != 0)
      approach(*objective);
    if (!objective->closest.steps.empty())
      leads.push_back({.test = objective->closest,
                       .goals = isSet(objective->site) ? program_.sites[objective->site].goals
                                                       : std::vector{objective->goal}});
  }
  for (const Objective *objective : checks_)
    leads.push_back({.test = objective->closest, .check = objective->site});
  return leads;
}

Objective *Frontier::select(Random &random) {
  constexpr int kRivals = 6;
  const bool wantsCheck = open_.empty() || isSettled_ ? !random.oneIn(4) || open_.empty() : random.oneIn(10);
  const std::vector<Objective *> &candidates = wantsCheck && !checks_.empty() ? checks_ : open_;
  if (candidates.empty())
    return nullptr;
  Objective *winner = random.pick(candidates);
  for (int rival = 0; rival < kRivals; ++rival)
    if (Objective *other = random.pick(candidates); standingOf(*other) < standingOf(*winner))
      winner = other;
  if (winner->fitness.approachLevel != 0)
    approach(*winner);
  return winner;
}

} // namespace allele::search

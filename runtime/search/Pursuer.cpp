#include "runtime/search/Pursuer.h"

#include "runtime/sequence/Binder.h"

#include <algorithm>

namespace allele::search {

using model::GoalId;
using model::isSet;
using model::kNo;
using model::OutcomeKind;
using sequence::Test;

Pursuer::Pursuer(const model::Program &program, sequence::Runner &runner, Judge &judge, Random &random)
    : program_(program), runner_(runner), judge_(judge), random_(random) {
  // Nothing says what a free slot for a transition might come to be.
  for (const GoalId id : program.goals.ids())
    if (const model::Goal &goal = program.goals[id];
        goal.kind > OutcomeKind::Probe && goal.kind != OutcomeKind::Mutant &&
        program.functions[goal.function].isSought && !goal.parents.empty() &&
        !program.goals[goal.parents[0]].counters.empty())
      open_.push_back(id);
  for (std::size_t suspicion = 0; suspicion < program.suspicions.size(); ++suspicion)
    addTrail(suspicion);
}

void Pursuer::addTrail(std::size_t index) {
  const model::Suspicion &suspicion = program_.suspicions[index];
  Trail trail{.suspicion = index};
  std::vector<model::SourceLine> steps = suspicion.path;
  steps.push_back(suspicion.place);
  for (const model::SourceLine &step : steps)
    if (const model::LinkedLine *line = program_.lineAt(step);
        line && !line->goals.empty() && !program_.goals[line->goals[0]].counters.empty() &&
        std::ranges::count(trail.route.waypoints, line->goals[0]) == 0)
      trail.route.waypoints.push_back(line->goals[0]);
  for (const model::SiteId id : program_.sites.ids())
    if (const model::LinkedSite &site = program_.sites[id];
        site.check && site.line == suspicion.place.line &&
        program_.functions[site.function].file == suspicion.place.file &&
        (*site.check == suspicion.check ||
         (*site.check == AlleleCheckIndex && suspicion.group == model::FailureClass::Bounds)))
      trail.route.check = id;
  if (!trail.route.waypoints.empty())
    trails_.push_back(std::move(trail));
}

std::vector<sequence::Lead> Pursuer::leads() const {
  std::vector<sequence::Lead> leads;
  for (const Trail &trail : trails_)
    if (!trail.closest.steps.empty())
      leads.push_back({.test = trail.closest, .suspicion = trail.suspicion});
  return leads;
}

bool Pursuer::follow(const Turn &turn, Breeder &breeder, Trail &trail) {
  route_ = trail.route;
  // The closest test may be a dead end, where another that takes a waypoint is not.
  const GoalId waypoint =
      trail.closest.steps.empty() || random_.oneIn(4) ? pickReached(route_.waypoints) : kNo<GoalId>;
  if (trail.closest.steps.empty() && !isSet(waypoint))
    return false;
  const Test start =
      isSet(waypoint)
          ? judge_.population().pickReaching(random_.pick(program_.goals[waypoint].counters), random_)
          : trail.closest;
  trail.closest = normalized(climb(turn, breeder, kNo<GoalId>, start));
  // Only an audit finds a leak, and a test gets one only if it covers something new.
  if (program_.suspicions[trail.suspicion].group == model::FailureClass::Leak)
    judge_.takeIn(trail.closest);
  return true;
}

bool Pursuer::isSettled() {
  while (!open_.empty() && judge_.archive().covers(open_.back()))
    open_.pop_back();
  return open_.empty();
}

/// A function has a goal for each path that it lacks, so one whose paths have tests gets fewer turns.
GoalId Pursuer::select() {
  constexpr int kRivals = 4;
  GoalId winner = kNo<GoalId>;
  for (int rival = 0; rival < kRivals && !open_.empty(); ++rival) {
    GoalId &drawn = random_.pick(open_);
    if (judge_.archive().covers(drawn)) {
      drawn = open_.back();
      open_.pop_back();
    } else if (!isSet(winner) || turns_[drawn] < turns_[winner]) {
      winner = drawn;
    }
  }
  return winner;
}

const Test *Pursuer::holderOf(GoalId goal) const {
  for (const model::CounterId counter : program_.goals[goal].counters)
    if (const auto &holder = judge_.population().holderOf(counter))
      return &holder->test;
  return nullptr;
}

GoalId Pursuer::pickReached(const std::vector<GoalId> &goals) {
  const GoalId goal = goals.empty() ? kNo<GoalId> : random_.pick(goals);
  return isSet(goal) && holderOf(goal) ? goal : kNo<GoalId>;
}

/// Lays out the route, and gives a test to start from. Null if branch coverage has yet to come so far.
const Test *Pursuer::plan(GoalId id) {
  const model::Goal &goal = program_.goals[id];
  if (goal.kind == OutcomeKind::Path) {
    sequence::PathAim aim = runner_.binder()->aimAtPath(goal.function, random_.next());
    route_ = {std::move(aim.arcs), true};
    return route_.waypoints.empty() ? nullptr : holderOf(aim.base);
  }
  route_ = {{pickReached(goal.origins), pickReached(goal.parents)}, false};
  if (goal.origins.empty())
    route_.waypoints.erase(route_.waypoints.begin());
  if (!std::ranges::all_of(route_.waypoints, isSet<GoalId>))
    return nullptr;
  return &judge_.population().pickReaching(
      random_.pick(program_.goals[random_.pick(route_.waypoints)].counters), random_);
}

bool Pursuer::pursue(const Turn &turn, Breeder &breeder) {
  constexpr int kDraws = 8;
  if (!trails_.empty() && (open_.empty() || random_.oneIn(2)))
    return follow(turn, breeder, random_.pick(trails_));
  for (int draw = 0; draw < kDraws; ++draw) {
    const GoalId goal = select();
    const Test *start = isSet(goal) ? plan(goal) : nullptr;
    if (!start)
      continue;
    ++turns_[goal];
    climb(turn, breeder, goal, *start);
    return true;
  }
  return false;
}

Objective Pursuer::objectiveOf(GoalId waypoint) const {
  const model::Goal &goal = program_.goals[waypoint];
  Objective objective{.goal = waypoint, .site = goal.sites.empty() ? kNo<model::SiteId> : goal.sites[0]};
  if (const std::optional<std::int64_t> value = program_.outcomeOf(waypoint).caseValue)
    objective.openCases = {*value};
  return objective;
}

Pursuer::Standing Pursuer::measure(Test &test) {
  Standing standing{.next = route_.waypoints.back()};
  judge_.attempt(test, [&](const sequence::Execution &execution) {
    std::uint32_t missed = 0;
    for (std::size_t place = route_.waypoints.size(); place-- > 0;)
      if (route_.isPath ? place >= execution.pathProgress
                        : !covers(program_, execution, route_.waypoints[place])) {
        ++missed;
        standing.next = route_.waypoints[place];
      }
    const std::vector<model::SiteId> &sites = program_.goals[standing.next].sites;
    const model::SiteId site = missed == 0 ? route_.check : sites.empty() ? kNo<model::SiteId> : sites[0];
    const auto near = std::ranges::find(execution.distances, site, &sequence::SiteDistance::site);
    if (execution.verdict == sequence::Verdict::Passed)
      standing.fitness = {missed, near == execution.distances.end() ? Fitness::kFlat : near->distance};
  });
  return standing;
}

Test Pursuer::climb(const Turn &turn, Breeder &breeder, GoalId goal, Test closest) {
  constexpr int kChildren = 32;
  std::vector<Objective> watched = {{.site = route_.check}};
  for (const GoalId waypoint : route_.waypoints)
    watched.push_back(objectiveOf(waypoint));
  for (const Objective &objective : watched)
    if (isSet(objective.site))
      runner_.watch(objective.site, sequence::Watch::Fully, objective.openCases);

  Standing best = measure(closest);
  while (turn.mayGoOn() && !(isSet(goal) && judge_.archive().covers(goal))) {
    const Objective objective =
        best.fitness.approachLevel == 0 && isSet(route_.check) ? watched[0] : objectiveOf(best.next);
    breeder.adopt(normalized(closest), &objective);
    const Fitness before = best.fitness;
    for (int count = 0; count < kChildren && best.fitness == before && turn.mayGoOn(); ++count) {
      // The test that is known to take a waypoint may have the calls that this one lacks.
      const Test *mate =
          !route_.isPath && random_.oneIn(4) ? holderOf(random_.pick(route_.waypoints)) : nullptr;
      Test *child = breeder.propose(objective, mate);
      const Standing standing = child ? measure(*child) : Standing();
      if (standing.fitness < best.fitness ||
          (child && standing.fitness == best.fitness && child->steps.size() <= closest.steps.size() + 1 &&
           random_.oneIn(4))) {
        best = standing;
        closest = *child;
      }
    }
  }
  for (const Objective &objective : watched)
    judge_.frontier().watchAsBefore(objective.site);
  return closest;
}

} // namespace allele::search

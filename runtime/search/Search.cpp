#include "runtime/search/Search.h"

#include "runtime/sequence/Minimizer.h"

#include <algorithm>

namespace allele::search {
namespace {

using options::Algorithm;

constexpr std::uint64_t kTurnsBetweenReopenings = 512;
constexpr std::size_t kLocalSearchTrials = 256;
constexpr std::uint64_t kLocalSearchCost = 1'000'000;

/// Whether there is little to vary in the test but numbers.
bool isNumeric(const model::Program &program, const sequence::Test &test) {
  return std::ranges::all_of(test.nodes, [&](const sequence::Node &node) {
    return node.kind == sequence::NodeKind::Scalar ||
           (node.kind == sequence::NodeKind::Call && model::isScalar(program.types[node.type].kind));
  });
}

} // namespace

Search::Search(const model::Program &program, contracts::Contracts &contracts, sequence::Runner &runner,
               const Settings &settings)
    : program_(program), contracts_(contracts), runner_(runner), algorithm_(settings.algorithm),
      hintedCalls_(settings.hints.sequences), random_(settings.seed), calls_(program),
      seeds_(program, calls_), judge_(program, contracts, runner, seeds_, settings.shard),
      mender_(program, judge_, random_), localSearch_(program, judge_, mender_, random_),
      pursuer_(program, runner, judge_, random_), hunter_(program, contracts, runner, judge_, random_),
      graph_(program.graph), ranking_(graph_, settings.ranking), turn_{.runner = runner} {
  for (const std::string &sample : settings.samples)
    seeds_.addSample(sample);
  for (const std::string &token : settings.tokens)
    seeds_.addToken(token);
  for (const HintedValue &value : settings.hints.values)
    if (value.kind == HintedValue::Kind::Text)
      seeds_.addHint(value.text);
    else
      seeds_.addHint(value.number);
  equip(false);
}

void Search::equip(bool includesInternals) {
  breeder_.emplace(Stock{program_, contracts_, calls_, seeds_, ranking_, judge_, mender_, random_},
                   includesInternals);
  breeder_->levers().mark(graph_);
  textbook_.emplace(judge_, breeder_->mutator(), breeder_->crossover(), random_);
  detectors_.emplace(program_, breeder_->mutator(), random_);
  follower_.emplace(program_, contracts_, breeder_->catalog(), seeds_, random_, hintedCalls_);
}

void Search::setEmbeddings(graph::Matrix embeddings) {
  ranking_.setEmbeddings(std::move(embeddings));
  breeder_->guidance().forgetRanks();
}

std::vector<sequence::Lead> Search::leads() {
  std::vector<sequence::Lead> leads = judge_.frontier().leads();
  std::ranges::move(pursuer_.leads(), std::back_inserter(leads));
  std::ranges::move(hunter_.leads(), std::back_inserter(leads));
  return leads;
}

void Search::step(std::uint64_t executionLimit) {
  // Turns are equal in cost, not in executions, so that a slow test cannot take the search's time.
  const std::uint64_t length = std::min(Turn::kFewestRuns + ++turn_.number / 16, Turn::kMostRuns);
  const std::uint64_t usualCost =
      std::max<std::uint64_t>(runner_.totalCost() / (runner_.executions() + 1), 200);
  turn_.executionLimit = executionLimit;
  turn_.costLimit = runner_.totalCost() + length * usualCost;
  if (turn_.number % kTurnsBetweenReopenings == 0)
    judge_.reopenRejectedGoals();

  if (!hintedCalls_.empty() && (turn_.number < 32 ? turn_.number % 2 == 1 : random_.oneIn(32)))
    followHints();
  else if (algorithm_ == Algorithm::Ga)
    for (breeder_->limitOffspring(0); turn_.mayGoOn();)
      textbook_->step();
  else if (algorithm_ == Algorithm::Nsa)
    drawDetectors();
  else if (algorithm_ == Algorithm::Random || judge_.population().empty() ||
           random_.oneIn(turn_.number < 256 ? 6 : 32))
    drawTests();
  else if (random_.oneIn(16) && !judge_.stranded().empty())
    rescue();
  else if (!huntIfDue() && (!pursuer_.hasGoals() || !random_.oneIn(4) || !pursuer_.pursue(turn_, *breeder_)))
    evolve();
  judge_.limitCost(UINT64_MAX);
}

/// As a criterion, mutants get half of the search. Otherwise they get the time that the branches have no use
/// for, and those of boundaries a little more.
bool Search::huntIfDue() {
  constexpr std::uint64_t kPartForBoundaries = 40;
  constexpr std::uint64_t kShortestStall = 100'000'000;
  const std::uint64_t cost = runner_.totalCost();
  const bool hasTime = judge_.frontier().isSettled() || cost > 2 * judge_.costAtLastGain() + kShortestStall;
  const bool isWanted = hasTime || program_.criteria.has(options::Criterion::Mutation);
  const bool isDue = hasTime ? 4 * huntingCost_ < 3 * cost && !random_.oneIn(4)
                             : huntingCost_ * (isWanted ? 2 : kPartForBoundaries) < cost;
  if (!isDue || program_.mutants.empty() || !program_.suspicions.empty() ||
      !hunter_.hunt(turn_, *breeder_, !isWanted))
    return false;
  huntingCost_ += runner_.totalCost() - cost;
  return true;
}

void Search::evolve() {
  if (Objective *objective = random_.oneIn(2) ? judge_.frontier().select(random_) : nullptr)
    pursue(*objective);
  else
    explore();
}

void Search::drawDetectors() {
  breeder_->limitOffspring(0);
  for (std::uint64_t tries = 0; tries < 4 * Turn::kMostRuns && turn_.mayGoOn(); ++tries) {
    child_ = detectors_->next();
    if (!child_.steps.empty())
      judge_.attempt(child_);
  }
}

void Search::drawTests() {
  breeder_->limitOffspring(0);
  for (std::uint64_t tries = 0; tries < 4 * Turn::kMostRuns && turn_.mayGoOn(); ++tries) {
    breeder_->mutator().drawTest(child_, 1 + random_.logarithmic(algorithm_ == Algorithm::Random ? 5 : 2));
    if (!child_.steps.empty())
      judge_.attempt(child_);
  }
}

/// A hint may only come near its goal, with nothing new to show for it, so it is bred from all the same.
void Search::followHints() {
  constexpr int kDraws = 32;
  std::optional<sequence::Test> last;
  for (int draw = 0; draw < kDraws && turn_.mayGoOn(); ++draw)
    if (follower_->draw(child_)) {
      last = normalized(child_);
      judge_.attempt(child_);
    }
  if (last) {
    breeder_->adopt(*last, nullptr);
    breeder_->breed(turn_, nullptr, Judge::kUnreached);
  }
}

/// A call that never ends well by itself gives nothing to breed from, so the scene is set for it outright.
void Search::rescue() {
  breeder_->adopt(random_.pick(judge_.stranded()), nullptr);
  judge_.limitCost(UINT64_MAX);
  for (std::uint64_t tries = 0; tries < Turn::kMostRuns && turn_.mayGoOn(); ++tries) {
    child_ = breeder_->parent();
    bool changed = false;
    for (std::size_t count = 1 + random_.below(4); count > 0; --count)
      changed |=
          random_.oneIn(2) ? breeder_->mutator().insertSetting(child_) : breeder_->mutator().feed(child_);
    if (changed)
      judge_.attempt(child_);
  }
}

void Search::explore() {
  const std::shared_ptr<Individual> individual = judge_.population().select(random_);
  const std::uint64_t costBefore = runner_.totalCost();
  const std::uint64_t discoveriesBefore = judge_.discoveries();
  breeder_->adopt(individual->test, nullptr);
  breeder_->breed(turn_, nullptr, Judge::kUnreached);
  individual->effort += runner_.totalCost() - costBefore;
  if (judge_.discoveries() != discoveriesBefore)
    individual->effort /= 2;
}

void Search::pursue(Objective &objective) {
  const std::uint64_t costBefore = runner_.totalCost();
  judge_.frontier().focus(&objective);
  const bool isFresh = std::exchange(objective.isFresh, false);
  // The closest test may be a dead end, where another that reaches the same branch is not.
  const bool startsAfresh = objective.closest.steps.empty() || (!isFresh && random_.oneIn(5));
  const bool kicks =
      !isFresh && !startsAfresh && random_.oneIn(isNumeric(program_, objective.closest) ? 2 : 6);
  if ((isFresh || kicks) && !startsAfresh)
    trimClosest(objective);
  const Fitness before = objective.fitness;
  const bool hasClosest = !startsAfresh && !objective.closest.steps.empty();
  const std::uint64_t distance = breeder_->adopt(
      hasClosest ? objective.closest
                 : judge_.population().pickReaching(judge_.frontier().counterNear(objective), random_),
      &objective);

  const bool hasSlope = distance < Fitness::kFlat;
  if (hasSlope && (isFresh || (startsAfresh && random_.oneIn(3)))) {
    breeder_->tryEveryPatch(turn_, objective);
    descend(objective, breeder_->parent(), distance);
  } else if (hasSlope && kicks) {
    kickAndDescend(objective);
  } else {
    breeder_->breed(turn_, &objective, distance);
  }
  if (objective.fitness < before)
    objective.effort -= objective.effort / 8;
  judge_.frontier().focus(nullptr);
  objective.effort += runner_.totalCost() - costBefore + 1;
}

/// The distance is the least over all of a test's calls, so a call that it does not need hides changes to the
/// rest.
void Search::trimClosest(Objective &objective) {
  if (objective.closest.steps.size() < 2 || objective.fitness.distance == Judge::kUnreached)
    return;
  const Fitness fitness = objective.fitness;
  sequence::Minimizer minimizer(
      program_, objective.closest,
      [&](sequence::Test &candidate) {
        return judge_.attempt(candidate, objective.site) <= fitness.distance;
      },
      Turn::kMostRuns / 4);
  if (minimizer.removeCalls() && objective.fitness == fitness && judge_.frontier().isOpen(objective))
    objective.closest = minimizer.result();
}

void Search::descend(const Objective &objective, const sequence::Test &start, std::uint64_t distance) {
  const std::uint64_t affordable =
      std::clamp<std::uint64_t>(kLocalSearchCost / (judge_.tracedCost() + 1), 8, kLocalSearchTrials);
  const std::uint64_t left = turn_.executionLimit - std::min(turn_.executionLimit, runner_.executions());
  localSearch_.descend(objective, start, breeder_->mutator().anatomy(), distance, std::min(affordable, left));
}

/// Iterated local search: the closest test is a local optimum, so descend from beside it.
void Search::kickAndDescend(const Objective &objective) {
  while (turn_.mayGoOn() && judge_.frontier().isOpen(objective)) {
    child_ = breeder_->parent();
    for (std::size_t kicks = 1 + random_.logarithmic(2); kicks > 0; --kicks)
      if (!breeder_->mutator().mutateValue(child_))
        return;
    if (const std::uint64_t distance = judge_.attempt(child_, objective.site); distance < Fitness::kFlat)
      descend(objective, child_, distance);
  }
}

} // namespace allele::search

#include "runtime/search/Search.h"

#include "runtime/search/Numbers.h"
#include "runtime/sequence/Minimizer.h"

#include <algorithm>
#include <cmath> // TRY

namespace allele::search {
namespace {

using model::isSet;
using model::kNo;
using model::SiteId;
using options::Algorithm;
using sequence::Comparison;
using sequence::ComparisonKind;

/// A turn is short at first, when nearly every test is news, and grows to spread the cost of its trace.
constexpr std::uint64_t kShortestTurn = 12;
constexpr std::uint64_t kLongestTurn = 192;
constexpr std::uint64_t kEarlyTurns = 2048;
constexpr std::uint64_t kTurnsBetweenReopenings = 512;
constexpr std::size_t kLocalSearchTrials = 256;
constexpr std::uint64_t kLocalSearchCost = 1'000'000;

model::FunctionId functionOf(const model::Program &program, const Objective &objective) {
  return isSet(objective.site) ? program.sites[objective.site].function
                               : program.goals[objective.goal].function;
}

/// Whether there is little to vary in the test but numbers.
bool isNumeric(const model::Program &program, const sequence::Test &test) {
  return std::ranges::all_of(test.nodes, [&](const sequence::Node &node) {
    return node.kind == sequence::NodeKind::Scalar ||
           (node.kind == sequence::NodeKind::Call && model::isScalar(program.types[node.type].kind));
  });
}

bool addsCalls(Operator chosen) {
  return chosen == Operator::InsertCall || chosen == Operator::RepeatCalls || chosen == Operator::Cross;
}

} // namespace

Search::Tools::Tools(Search &search, bool includesInternals)
    : catalog(search.program_, search.contracts_, includesInternals),
      levers(search.program_, catalog), mutator(search.program_, search.contracts_, catalog, search.seeds_, search.random_),
      crossover(search.program_, search.contracts_, mutator.generator(), search.random_),
      guidance(search.program_, levers, search.ranking_, mutator, search.random_),
      textbook(search.judge_, mutator, crossover, search.random_) {
  levers.mark(search.graph_);
}

Search::Search(const model::Program &program, contracts::Contracts &contracts, sequence::Runner &runner,
               const Settings &settings)
    : program_(program), contracts_(contracts), runner_(runner), algorithm_(settings.algorithm),
      random_(settings.seed), calls_(program), seeds_(program, calls_),
      judge_(program, contracts, runner, seeds_, settings.criteria), copier_(program, random_),
      mender_(program, judge_, random_), localSearch_(program, judge_, mender_, random_), graph_(program.graph), ranking_(graph_, settings.ranking) {
  for (const std::string &sample : settings.samples)
    seeds_.addSample(sample);
  for (const std::string &token : settings.tokens)
    seeds_.addToken(token);
  entryPoints_.rows.resize(program.functions.size());
  tools_.emplace(*this, false);
}

void Search::includeInternals() {
  tools_.emplace(*this, true);
  std::ranges::fill(entryPoints_, std::nullopt);
}

void Search::setEmbeddings(graph::Matrix embeddings) {
  ranking_.setEmbeddings(std::move(embeddings));
  tools_->guidance.forgetRanks();
}

bool Search::mayGoOn() const {
  return runner_.executions() < executionLimit_ && runner_.totalCost() < costLimit_;
}

/// A mutant that runs far longer than its parent is nearly always a long loop that shows nothing new.
void Search::limitOffspring(std::uint64_t parentCost) {
  constexpr std::uint64_t kAlwaysAllowed = 40'000;
  const std::uint64_t usual = kAlwaysAllowed + 3 * parentCost;
  judge_.limitCost(random_.oneIn(12) ? usual << random_.below(8) : usual);
}

void Search::step(std::uint64_t executionLimit) {
  // Turns are equal in cost, not in executions, so that a slow test cannot take the search's time.
  const std::uint64_t length = std::min(kShortestTurn + ++turns_ / 16, kLongestTurn);
  const std::uint64_t usualCost =
      std::max<std::uint64_t>(runner_.totalCost() / (runner_.executions() + 1), 200);
  executionLimit_ = executionLimit;
  costLimit_ = runner_.totalCost() + length * usualCost;
  if (turns_ % kTurnsBetweenReopenings == 0)
    judge_.reopenRejectedGoals();

  if (algorithm_ == Algorithm::Ga)
    for (limitOffspring(0); mayGoOn();)
      tools_->textbook.step();
  else if (algorithm_ == Algorithm::Random || judge_.population().empty() || random_.oneIn(turns_ < 256 ? 6 : 32))
    drawTests();
  else if (random_.oneIn(16) && !judge_.stranded().empty())
    rescue();
  else if (Objective *objective = random_.oneIn(2) ? judge_.frontier().select(random_) : nullptr)
    pursue(*objective);
  else
    explore();
  judge_.limitCost(UINT64_MAX);
  tools_->guidance.aimAt(kNo<model::VertexId>, nullptr, {});
  seeds_.setAim(kNo<model::FunctionId>, {});
}

void Search::drawTests() {
  limitOffspring(0);
  for (std::uint64_t tries = 0; tries < 4 * kLongestTurn && mayGoOn(); ++tries) {
    tools_->mutator.drawTest(child_, 1 + random_.logarithmic(algorithm_ == Algorithm::Random ? 5 : 2));
    if (!child_.steps.empty())
      judge_.attempt(child_);
  }
}

/// A call that never ends well by itself gives nothing to breed from, so the scene is set for it outright.
void Search::rescue() {
  adopt(random_.pick(judge_.stranded()), nullptr);
  judge_.limitCost(UINT64_MAX);
  for (std::uint64_t tries = 0; tries < kLongestTurn && mayGoOn(); ++tries) {
    child_ = parent_;
    bool changed = false;
    for (std::size_t count = 1 + random_.below(4); count > 0; --count)
      changed |= random_.oneIn(2) ? tools_->mutator.insertSetting(child_) : tools_->mutator.feed(child_);
    if (changed)
      judge_.attempt(child_);
  }
}

void Search::explore() {
  const std::shared_ptr<Individual> individual = judge_.population().select(random_);
  const std::uint64_t costBefore = runner_.totalCost();
  const std::uint64_t discoveriesBefore = judge_.discoveries();
  adopt(individual->test, nullptr);
  breed(nullptr, Judge::kUnreached);
  individual->effort += runner_.totalCost() - costBefore;
  if (judge_.discoveries() != discoveriesBefore)
    individual->effort /= 2;
}

void Search::pursue(Objective &objective) {
  const std::uint64_t costBefore = runner_.totalCost();
  judge_.frontier().focus(&objective);
  const bool isFresh = std::exchange(objective.isFresh, false);
  // The closest test may be a dead end, where another that reaches the same branch is not.
  const bool startsAfresh = objective.closest.steps.empty() || (!isFresh && random_.oneIn(8));
  const bool kicks =
      !isFresh && !startsAfresh && random_.oneIn(isNumeric(program_, objective.closest) ? 2 : 6);
  if ((isFresh || kicks) && !startsAfresh)
    trimClosest(objective);
  const Fitness before = objective.fitness;
  const bool hasClosest = !startsAfresh && !objective.closest.steps.empty();
  const std::uint64_t distance =
      adopt(hasClosest ? objective.closest : judge_.population().pickMate(random_), &objective);

  const bool hasSlope = distance < Fitness::kFlat;
  if (hasSlope && (isFresh || startsAfresh)) {
    tryEveryPatch(objective);
    descend(objective, parent_, distance);
  } else if (hasSlope && kicks) {
    kickAndDescend(objective);
  } else {
    breed(&objective, distance);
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
      kLongestTurn / 4);
  if (minimizer.removeCalls() && objective.fitness == fitness && judge_.frontier().isOpen(objective))
    objective.closest = minimizer.result();
}

void Search::descend(const Objective &objective, const sequence::Test &start, std::uint64_t distance) {
  const std::uint64_t affordable =
      std::clamp<std::uint64_t>(kLocalSearchCost / (judge_.tracedCost() + 1), 8, kLocalSearchTrials);
  const std::uint64_t left = executionLimit_ - std::min(executionLimit_, runner_.executions());
  localSearch_.descend(objective, start, tools_->mutator.anatomy(), distance, std::min(affordable, left));
}

/// Iterated local search: the closest test is a local optimum, so descend from beside it.
void Search::kickAndDescend(const Objective &objective) {
  while (mayGoOn() && judge_.frontier().isOpen(objective)) {
    child_ = parent_;
    for (std::size_t kicks = 1 + random_.logarithmic(2); kicks > 0; --kicks)
      if (!tools_->mutator.mutateValue(child_))
        return;
    if (const std::uint64_t distance = judge_.attempt(child_, objective.site); distance < Fitness::kFlat)
      descend(objective, child_, distance);
  }
}

const std::vector<model::CallableId> &Search::entryPointsOf(const Objective &objective) {
  constexpr std::size_t kMostEntryPoints = 8;
  const model::FunctionId function = functionOf(program_, objective);
  if (!entryPoints_[function]) {
    std::vector<model::CallableId> usable = calls_.entryPointsOf(function, SIZE_MAX);
    std::erase_if(usable, [&](model::CallableId callable) { return !tools_->catalog.isUsable(callable); });
    usable.resize(std::min(usable.size(), kMostEntryPoints));
    entryPoints_[function] = std::move(usable);
  }
  return *entryPoints_[function];
}

/// Makes a test the parent, and returns its distance to the objective.
std::uint64_t Search::adopt(const sequence::Test &parent, const Objective *objective) {
  parent_ = parent;
  const std::size_t nodesBefore = parent_.nodes.size();
  judge_.limitCost(UINT64_MAX);
  const std::uint64_t distance = judge_.trace(parent_, objective ? objective->site : kNo<SiteId>);
  limitOffspring(judge_.tracedCost());
  if (parent_.nodes.size() != nodesBefore) // a rule learned since has changed it
    parent_ = normalized(parent_);
  Surroundings surroundings = judge_.surroundings();
  const model::FunctionId function =
      objective               ? functionOf(program_, *objective)
      : parent_.steps.empty() ? kNo<model::FunctionId>
                              : program_.callables[parent_[parent_.steps.back()].callable].function;
  if (isSet(function))
    surroundings.globals = calls_.settersFor(function);
  tools_->mutator.setParent(parent_, surroundings,
                            objective ? std::span(entryPointsOf(*objective))
                                      : std::span<const model::CallableId>());
  for (sequence::Node &node : parent_.nodes)
    node.isPromising = false;

  comparisons_.assign(judge_.comparisons().begin(), judge_.comparisons().end());
  telling_.clear();
  seeds_.setRecentWords(comparisons_);
  const bool hasOwn = distance < Fitness::kFlat;
  for (std::uint32_t index = 0; index < comparisons_.size(); ++index) {
    const SiteId site = comparisons_[index].site;
    if (hasOwn ? site != objective->site : judge_.frontier().objectiveAt(site) == nullptr)
      continue;
    // What a carried distance stands for is the comparison just before it.
    const bool isCarried = program_.sites[site].kind == model::SiteKind::Carried && index > 0;
    telling_.push_back(index - isCarried);
  }
  return distance;
}

/// A parent that has no objective of its own gets one of those that it comes near.
void Search::aim(const Objective *objective) {
  const Comparison *comparison = telling_.empty() ? nullptr : &comparisons_[random_.pick(telling_)];
  if (!objective && comparison)
    objective = judge_.frontier().objectiveAt(comparison->site);
  if (!objective)
    return;
  const model::FunctionId function = functionOf(program_, *objective);
  tools_->guidance.aimAt(isSet(objective->goal) ? program_.goals[objective->goal].vertex : program_.functions[function].vertex,
                         comparison, objective->openCases);
  seeds_.setAim(function, tools_->guidance.words());
}

void Search::breed(Objective *objective, std::uint64_t distance) {
  const SiteId site = objective ? objective->site : kNo<SiteId>;
  Rates &rates = rates_[objective != nullptr];
  aim(objective);
  // The graph does not show the state of libraries, so now and then such a call gets company all the same.
  const bool isAlone = parent_.steps.size() == 1 && calls_.isStateless(parent_[parent_.steps[0]].callable) && !random_.oneIn(32);
  if (isAlone && parent_.nodes.size() > 1 && !random_.oneIn(turns_ < kEarlyTurns ? 2 : 8))
    return wander(objective, distance);
  for (std::uint64_t tries = 0; tries < 8 * kLongestTurn && mayGoOn(); ++tries) {
    if (objective && !judge_.frontier().isOpen(*objective))
      break;
    const Operator first = rates.draw(random_);
    if (isAlone && addsCalls(first))
      continue;
    if (first == Operator::Steer && (!tools_->guidance.isAimed() || (!objective && !tried('x') && !random_.oneIn(3))))
      continue;
    child_ = parent_;
    if (!apply(first, objective))
      continue;
    // Nothing may follow a crossover: the other operators know only the parent's nodes.
    const std::size_t more = first == Operator::Cross || (first >= Operator::Steer && !random_.oneIn(2)) ? 0 : random_.logarithmic(2);
    for (std::size_t count = 0; count < more; ++count)
      apply(isAlone ? Operator::ChangeValue : first == Operator::Steer && random_.oneIn(2) ? first : Rates::drawMutation(random_), objective);
    if (isAlone && child_.steps.size() > 1 && std::ranges::all_of(child_.steps, [&](sequence::NodeId step) { return calls_.isStateless(child_[step].callable); }))
      std::erase(child_.steps, parent_.steps[0]);
    if (!comparisons_.empty() && random_.oneIn(objective ? 16 : 48)) {
      mender_.chase(child_, tools_->mutator.anatomy(), site);
      continue;
    }

    if (tried('t')) { static std::vector<std::uint64_t> tabu(1 << 16); std::uint64_t h = std::hash<std::string>()(child_.bytePool); const auto mix = [&](std::uint64_t v) { h = (h ^ v) * 0x9e3779b97f4a7c15; h ^= h >> 29; }; for (const auto &n : child_.nodes) mix(static_cast<std::uint64_t>(n.bits) + (std::uint64_t{n.first} << 20) + (std::uint64_t{n.size} << 36) + (model::indexOf(n.callable) << 48)); for (auto o : child_.operandPool) mix(model::indexOf(o)); for (auto o : child_.steps) mix(model::indexOf(o)); if (std::exchange(tabu[h & 0xffff], h) == h) continue; } // TRY
    const std::uint64_t advances = judge_.advances();
    const std::uint64_t reached = judge_.attempt(child_, site);
    if (!tried('f'))
      rates.credit(first, judge_.attemptCost(), judge_.advances() != advances);
    if (!objective || distance == Judge::kUnreached)
      continue;
    if (more == 0 && first <= Operator::Steer && distance < Fitness::kFlat)
      tools_->guidance.observe(first == Operator::Steer, reached != distance && reached < Fitness::kFlat);
    if (tried('a') && reached != Judge::kUnreached && reached != distance && child_.steps.size() <= parent_.steps.size() + 1 && child_.bytePool.size() <= 2 * parent_.bytePool.size() + 8 && random_.fraction() < std::exp((std::log2(static_cast<double>(distance)) - std::log2(static_cast<double>(reached))) * (0.5 + static_cast<double>(tries) / 32))) { parent_ = normalized(child_); tools_->mutator.reparent(parent_); distance = reached; continue; } // TRY
    // Drifting along a plateau is the only way off it.
    if (reached == distance && objective->fitness.distance == distance &&
        child_.steps.size() <= parent_.steps.size() + random_.oneIn(8) &&
        child_.bytePool.size() <= 2 * parent_.bytePool.size() + 8 && random_.oneIn(4))
      objective->closest = normalized(child_);
  }
}

/// A call of nothing but numbers is changed in place, which makes its runs far cheaper. A change that comes no
/// farther from the objective stays.
void Search::wander(const Objective *objective, std::uint64_t distance) {
  const SiteId site = objective ? objective->site : kNo<SiteId>;
  const sequence::NodeId call = parent_.steps[0];
  const Constants &constants = seeds_.constantsNear(parent_[call].callable, random_);
  const std::span<const sequence::NodeId> operands = parent_.operands(call);
  for (child_ = parent_; mayGoOn() && (!objective || judge_.frontier().isOpen(*objective));) {
    const sequence::NodeId id = random_.pick(operands);
    const sequence::Bits before = child_[id].bits;
    child_[id].bits = mutateScalar(program_.types[child_[id].type], before, constants, random_);
    const std::uint64_t reached = judge_.attempt(child_, site);
    if (distance == Judge::kUnreached ? random_.oneIn(4) : reached <= distance)
      distance = reached;
    else
      child_[id].bits = distance == Judge::kUnreached ? parent_[id].bits : before;
  }
}

bool Search::apply(Operator chosen, const Objective *objective) {
  if (chosen == Operator::Steer)
    return tools_->guidance.steer(child_);
  if (chosen == Operator::Cross)
    return cross();
  if (chosen != Operator::CopyOperand)
    return tools_->mutator.mutate(child_, chosen);
  const Comparison *comparison = pickComparison(objective);
  const std::optional<Patch> patch = comparison ? pickPatch(*comparison) : std::nullopt;
  if (patch)
    copier_.apply(child_, tools_->mutator.anatomy(), *patch);
  return patch.has_value();
}

bool Search::cross() {
  Mutator &mutator = tools_->mutator;
  if (random_.oneIn(3))
    mutator.mutate(child_, Rates::drawMutation(random_));
  bool isCrossed = false;
  for (int attempt = 0; attempt < 4 && !isCrossed && random_.percent(70); ++attempt)
    isCrossed = tools_->crossover.graft(child_, mutator.anatomy(), judge_.population().pickMate(random_));
  isCrossed = isCrossed || tools_->crossover.merge(child_, judge_.population().pickMate(random_));
  if (isCrossed && random_.oneIn(3))
    mutator.insertCall(child_);
  return isCrossed;
}

const Comparison *Search::pickComparison(const Objective *objective) {
  if (comparisons_.empty())
    return nullptr;
  if (!telling_.empty() && random_.percent(objective ? 50 : 30))
    return &comparisons_[random_.pick(telling_)];
  // The last comparisons are the ones that ended the call.
  const std::size_t back = random_.oneIn(2) ? random_.logarithmic(5) : random_.below(comparisons_.size());
  return &comparisons_[comparisons_.size() - 1 - back % comparisons_.size()];
}

std::int64_t Search::pickCase(SiteId site) {
  const Objective *objective = judge_.frontier().objectiveAt(site);
  if (objective && !objective->openCases.empty() && !random_.oneIn(4))
    return random_.pick(objective->openCases);
  const std::vector<model::GoalId> &goals = program_.sites[site].goals;
  const auto fallback = static_cast<std::int64_t>(random_.below(256));
  return goals.empty() ? fallback : program_.outcomeOf(random_.pick(goals)).caseValue.value_or(fallback);
}

std::optional<Patch> Search::pickPatch(const Comparison &comparison) {
  const std::int64_t wantedCase = comparison.kind == ComparisonKind::Switch ? pickCase(comparison.site) : 0;
  const std::span<const Patch> patches =
      copier_.findPatches(child_, tools_->mutator.anatomy(), comparison, wantedCase);
  return patches.empty() ? std::nullopt : std::optional(random_.pick(patches));
}

void Search::tryEveryPatch(const Objective &objective) {
  constexpr std::size_t kMostComparisons = 4;
  constexpr std::size_t kMostCases = 16;
  const Anatomy &anatomy = tools_->mutator.anatomy();
  const std::size_t rounds =
      std::max(std::min(telling_.size(), kMostComparisons), std::min(objective.openCases.size(), kMostCases));
  for (std::size_t round = 0; round < rounds && !telling_.empty(); ++round) {
    const Comparison &comparison = comparisons_[round == 0 ? telling_.back() : random_.pick(telling_)];
    const std::int64_t wantedCase = comparison.kind == ComparisonKind::Switch ? pickCase(comparison.site) : 0;
    for (const Patch &patch : copier_.findPatches(parent_, anatomy, comparison, wantedCase)) {
      if (!judge_.frontier().isOpen(objective) || runner_.executions() >= executionLimit_ ||
          runner_.totalCost() > costLimit_ + kLocalSearchCost)
        return;
      child_ = parent_;
      copier_.apply(child_, anatomy, patch);
      judge_.attempt(child_, objective.site);
    }
  }
}

} // namespace allele::search

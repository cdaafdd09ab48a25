#include "runtime/search/Breeder.h"

#include "runtime/search/Numbers.h"

#include <algorithm>

namespace allele::search {
namespace {

using model::isSet;
using model::kNo;
using model::SiteId;
using sequence::Comparison;

/// The other operators soon exhaust what they can do for a call of numbers.
constexpr std::uint64_t kEarlyTurns = 2048;

/// Worth more to a call of numbers than to any other.
constexpr std::array kRelating = {Operator::SwapOperands, Operator::ShrinkNumbers};

bool addsCalls(Operator chosen) {
  return chosen == Operator::InsertCall || chosen == Operator::RepeatCalls || chosen == Operator::Cross;
}

} // namespace

Breeder::Breeder(const Stock &stock, bool includesInternals)
    : program_(stock.program), calls_(stock.calls), seeds_(stock.seeds), judge_(stock.judge),
      mender_(stock.mender), random_(stock.random), catalog_(program_, stock.contracts, includesInternals),
      levers_(program_, catalog_), mutator_(program_, stock.contracts, catalog_, seeds_, random_),
      crossover_(program_, stock.contracts, catalog_, random_),
      guidance_(program_, levers_, stock.ranking, mutator_, random_),
      clues_(program_, judge_.frontier(), random_) {
  entryPoints_.rows.resize(program_.functions.size());
}

/// A mutant that runs far longer than its parent is nearly always a long loop that shows nothing new.
void Breeder::limitOffspring(std::uint64_t parentCost) {
  constexpr std::uint64_t kAlwaysAllowed = 40'000;
  const std::uint64_t usual = kAlwaysAllowed + 3 * parentCost;
  judge_.limitCost(random_.oneIn(12) ? usual << random_.below(8) : usual);
}

const std::vector<model::CallableId> &Breeder::entryPointsOf(model::FunctionId function) {
  constexpr std::size_t kMostEntryPoints = 8;
  if (!entryPoints_[function]) {
    std::vector<model::CallableId> usable = calls_.entryPointsOf(function, SIZE_MAX);
    std::erase_if(usable, [&](model::CallableId callable) { return !catalog_.isUsable(callable); });
    usable.resize(std::min(usable.size(), kMostEntryPoints));
    entryPoints_[function] = std::move(usable);
  }
  return *entryPoints_[function];
}

std::uint64_t Breeder::adopt(const sequence::Test &parent, const Objective *objective) {
  parent_ = parent;
  const std::size_t nodesBefore = parent_.nodes.size();
  judge_.limitCost(UINT64_MAX);
  const std::uint64_t distance = judge_.trace(parent_, objective ? objective->site : kNo<SiteId>);
  limitOffspring(judge_.tracedCost());
  if (parent_.nodes.size() != nodesBefore) // a rule learned since has changed it
    parent_ = normalized(parent_);
  Surroundings surroundings = judge_.surroundings();
  const model::FunctionId function =
      objective               ? objective->functionIn(program_)
      : parent_.steps.empty() ? kNo<model::FunctionId>
                              : program_.callables[parent_[parent_.steps.back()].callable].function;
  if (isSet(function))
    surroundings.globals = calls_.settersFor(function);
  mutator_.setParent(parent_, surroundings,
                     objective ? std::span(entryPointsOf(function)) : std::span<const model::CallableId>());
  for (sequence::Node &node : parent_.nodes)
    node.isPromising = false;

  clues_.read(judge_.comparisons(), objective && distance < Fitness::kFlat ? objective->site : kNo<SiteId>);
  seeds_.setRecentWords(clues_.all());
  return distance;
}

/// A parent that has no objective of its own gets one of those that it comes near.
void Breeder::aim(const Objective *objective) {
  const Comparison *comparison = clues_.pickTelling();
  if (!objective && comparison)
    objective = judge_.frontier().objectiveAt(comparison->site);
  if (!objective)
    return;
  const model::FunctionId function = objective->functionIn(program_);
  guidance_.aimAt(isSet(objective->goal) ? program_.goals[objective->goal].vertex
                                         : program_.functions[function].vertex,
                  comparison, objective->openCases);
  seeds_.setAim(function);
}

bool Breeder::isStateless(const sequence::Test &test) const {
  return std::ranges::all_of(test.steps,
                             [&](sequence::NodeId step) { return calls_.isStateless(test[step].callable); });
}

void Breeder::breed(const Turn &turn, Objective *objective, std::uint64_t distance) {
  aim(objective);
  // The graph does not show the state of libraries, so now and then such a call gets company all the same.
  const bool isAlone = parent_.steps.size() == 1 && isStateless(parent_) && !random_.oneIn(32);
  if (isAlone && parent_.nodes.size() > 1 && !random_.oneIn(turn.number < kEarlyTurns ? 2 : 8))
    wander(turn, objective, distance);
  else
    vary(turn, objective, distance, isAlone);
  guidance_.aimAt(kNo<model::VertexId>, nullptr, {});
  seeds_.setAim(kNo<model::FunctionId>);
}

void Breeder::vary(const Turn &turn, Objective *objective, std::uint64_t distance, bool isAlone) {
  const SiteId site = objective ? objective->site : kNo<SiteId>;
  Rates &rates = rates_[objective != nullptr];
  for (std::uint64_t tries = 0; tries < 8 * Turn::kMostRuns && turn.mayGoOn(); ++tries) {
    if (objective && !judge_.frontier().isOpen(*objective))
      break;
    const Operator first = isAlone && random_.oneIn(3) ? random_.pick(kRelating) : rates.draw(random_);
    const std::size_t changes = makeChild(first, objective, isAlone);
    if (changes == 0)
      continue;
    if (!clues_.all().empty() && random_.oneIn(objective ? 16 : 48)) {
      mender_.chase(child_, mutator_.anatomy(), site);
      continue;
    }

    const std::uint64_t discoveries = judge_.discoveries();
    const std::uint64_t reached = judge_.attempt(child_, site);
    // Only new code counts as a gain. A smaller distance is easy to come by, and often leads nowhere.
    rates.credit(first, judge_.attemptCost(), judge_.discoveries() != discoveries);
    if (!objective || distance == Judge::kUnreached)
      continue;
    if (changes == 1 && first <= Operator::Steer && distance < Fitness::kFlat)
      guidance_.observe(first == Operator::Steer, reached != distance && reached < Fitness::kFlat);
    // Drifting along a plateau is the only way off it.
    if (reached == distance && objective->fitness.distance == distance &&
        child_.steps.size() <= parent_.steps.size() + random_.oneIn(8) &&
        child_.bytePool.size() <= 2 * parent_.bytePool.size() + 8 && random_.oneIn(4))
      objective->closest = normalized(child_);
  }
}

sequence::Test *Breeder::propose(const Objective &objective, const sequence::Test *mate) {
  child_ = parent_;
  const bool isMade =
      mate ? crossover_.merge(child_, *mate) : makeChild(rates_[1].draw(random_), &objective, false) != 0;
  return isMade ? &child_ : nullptr;
}

/// Returns how many operators it applied: none if the first has nothing to offer.
std::size_t Breeder::makeChild(Operator first, const Objective *objective, bool isAlone) {
  if ((isAlone && addsCalls(first)) ||
      (first == Operator::Steer && ((!objective && !random_.oneIn(3)) || !guidance_.wantsTurn())))
    return 0;
  child_ = parent_;
  if (!apply(first, objective))
    return 0;
  // Nothing may follow a crossover: the other operators know only the parent's nodes.
  const bool isEnough = first == Operator::Cross || (first >= Operator::Steer && random_.oneIn(2));
  const std::size_t more = isEnough ? 0 : random_.logarithmic(2);
  for (std::size_t count = 0; count < more; ++count)
    apply(isAlone                                        ? Operator::ChangeValue
          : first == Operator::Steer && random_.oneIn(2) ? first
                                                         : Rates::drawMutation(random_),
          objective);
  if (isAlone && child_.steps.size() > 1 && isStateless(child_))
    std::erase(child_.steps, parent_.steps[0]);
  return 1 + more;
}

bool Breeder::apply(Operator chosen, const Objective *objective) {
  switch (chosen) {
  case Operator::Steer: {
    seeds_.setAimedWords(guidance_.words());
    const bool hasSteered = guidance_.steer(child_);
    seeds_.setAimedWords({});
    return hasSteered;
  }
  case Operator::CopyOperand:
    return clues_.patch(child_, mutator_.anatomy(), objective ? 50 : 30);
  case Operator::Cross:
    return cross();
  default:
    return mutator_.mutate(child_, chosen);
  }
}

bool Breeder::cross() {
  if (random_.oneIn(3))
    mutator_.mutate(child_, Rates::drawMutation(random_));
  bool isCrossed = false;
  for (int attempt = 0; attempt < 4 && !isCrossed && random_.percent(70); ++attempt)
    isCrossed = crossover_.graft(child_, mutator_.anatomy(), judge_.population().pickMate(random_));
  isCrossed = isCrossed || crossover_.merge(child_, judge_.population().pickMate(random_));
  if (isCrossed && random_.oneIn(3))
    mutator_.insertCall(child_);
  return isCrossed;
}

/// A call of nothing but numbers is changed in place, which makes its runs far cheaper. A change that comes
/// no farther from the objective stays.
void Breeder::wander(const Turn &turn, const Objective *objective, std::uint64_t distance) {
  const SiteId site = objective ? objective->site : kNo<SiteId>;
  const sequence::NodeId call = parent_.steps[0];
  const Constants &constants = seeds_.constantsNear(parent_[call].callable, random_);
  const std::span<const sequence::NodeId> operands = parent_.operands(call);
  for (child_ = parent_; turn.mayGoOn() && (!objective || judge_.frontier().isOpen(*objective));) {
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

void Breeder::tryEveryPatch(const Turn &turn, const Objective &objective) {
  constexpr std::size_t kMostComparisons = 4;
  constexpr std::size_t kMostCases = 16;
  constexpr std::uint64_t kOverdraft = 1'000'000;
  const std::size_t rounds = std::max(std::min(clues_.tellingCount(), kMostComparisons),
                                      std::min(objective.openCases.size(), kMostCases));
  for (std::size_t round = 0; round < rounds && clues_.tellingCount() != 0; ++round)
    for (const Patch &patch : clues_.patchesFor(parent_, mutator_.anatomy(),
                                                round == 0 ? *clues_.lastTelling() : *clues_.pickTelling())) {
      if (!judge_.frontier().isOpen(objective) || !turn.mayGoOn(kOverdraft))
        return;
      child_ = parent_;
      clues_.apply(child_, mutator_.anatomy(), patch);
      judge_.attempt(child_, objective.site);
    }
}

} // namespace allele::search

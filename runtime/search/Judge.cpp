#include "runtime/search/Judge.h"

#include "runtime/sequence/Binder.h"
#include "runtime/sequence/Minimizer.h"

#include <algorithm>
#include <bit>

namespace allele::search {
namespace {

using model::indexOf;
using model::isSet;
using sequence::Depth;
using sequence::Execution;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;
using sequence::Verdict;

constexpr std::size_t kTrimmingTrials = 2 * kMostCalls;
constexpr std::uint64_t kTrimmingCost = 2'000'000;
constexpr std::uint32_t kReplays = 4;
constexpr std::uint32_t kReplaysUnderChance = 12;

std::size_t trialsFor(const Test &test, std::uint64_t cost) {
  return std::max(test.steps.size(), std::min<std::size_t>(kTrimmingCost / (cost + 1), kTrimmingTrials));
}

/// How many of the branches that lead to the goal the run still has to take.
std::uint32_t approachLevelOf(const model::Program &program, const Execution &execution, model::GoalId goal) {
  std::vector<std::pair<model::GoalId, std::uint32_t>> seen = {{goal, 0}};
  for (std::size_t next = 0; next < seen.size(); ++next)
    for (const model::GoalId parent : program.goals[seen[next].first].parents) {
      if (covers(program, execution, parent))
        return seen[next].second;
      if (std::ranges::count(seen | std::views::keys, parent) == 0)
        seen.emplace_back(parent, seen[next].second + 1);
    }
  return seen.back().second + 1;
}

} // namespace

Judge::Judge(const model::Program &program, contracts::Contracts &contracts, sequence::Runner &runner,
             Seeds &seeds, options::Shard shard)
    : program_(program), contracts_(contracts), runner_(runner), seeds_(seeds),
      cleanup_(program, contracts, runner), triage_(program, contracts, cleanup_, runner), archive_(program),
      population_(program.goalOfCounter.size()), frontier_(program, archive_, population_, runner, shard),
      hasStranded_(program.callables.size()) {
  timesCutShort_.rows.resize(program.goalOfCounter.size());
}

void Judge::limitCost(std::uint64_t cost) {
  costLimit_ = cost;
  runner_.limitCost(cost);
}

std::uint64_t Judge::attempt(Test &test, model::SiteId site) {
  contracts_.enforce(test);
  return weigh(test, runner_.run(test), site);
}

Fitness Judge::measure(Test &test, const Objective *objective) {
  contracts_.enforce(test);
  const Execution &execution = runner_.run(test);
  const std::uint32_t level =
      objective && isSet(objective->goal) ? approachLevelOf(program_, execution, objective->goal) : 0;
  const bool hasPassed = execution.verdict == Verdict::Passed;
  const std::uint64_t distance =
      weigh(test, execution, objective ? objective->site : model::kNo<model::SiteId>);
  return hasPassed ? Fitness{level, distance} : Fitness{};
}

std::uint64_t Judge::trace(Test &test, model::SiteId site) {
  contracts_.enforce(test);
  const Execution &execution = runner_.run(test, Depth::Trace);
  comparisons_.assign(execution.comparisons.begin(), execution.comparisons.end());
  tracedCost_ = execution.cost;
  seeds_.setFileNames(execution.paths);
  surroundings_ = {execution.effects.readStdin, execution.effects.usedFiles, execution.effects.allocated, {}};
  return weigh(test, execution, site);
}

std::uint64_t Judge::weigh(const Test &test, const Execution &execution, model::SiteId site) {
  attemptCost_ = execution.cost;
  if (execution.verdict == Verdict::Unruly && deservesMoreTime(execution)) {
    const std::uint64_t limit = costLimit_;
    limitCost(UINT64_MAX);
    const std::uint64_t distance = weigh(test, runner_.run(test), site);
    limitCost(limit);
    return distance;
  }
  if (execution.verdict != Verdict::Passed) {
    if (isSet(execution.failure.call) && wantsSetting(test, execution))
      noteStranded(test, execution);
    else if (execution.verdict == Verdict::Failed)
      examine(test, execution.failure);
    return kUnreached;
  }
  const auto reached = isSet(site)
                           ? std::ranges::find(execution.distances, site, &sequence::SiteDistance::site)
                           : execution.distances.end();
  const std::uint64_t distance = reached != execution.distances.end() ? reached->distance
                                 : frontier_.isBesideFocus(execution) ? Fitness::kFlat
                                                                      : kUnreached;
  frontier_.offer(test, execution);
  if (population_.isNovel(execution.counters, execution.cost)) [[unlikely]]
    discover(test, execution);
  else if (execution.hasNews) [[unlikely]]
    bindNews(contracts::withoutSkippedCalls(test, execution), execution.cost);
  return distance;
}

/// Code that only leads into endless loops gets ever fewer chances.
bool Judge::deservesMoreTime(const Execution &execution) {
  if (execution.cost < costLimit_)
    return false;
  bool deserves = false;
  for (const model::CounterId counter : timesCutShort_.ids())
    if (execution.counters[indexOf(counter)] != 0 && !population_.holderOf(counter))
      deserves |= std::has_single_bit(++timesCutShort_[counter]);
  return deserves;
}

/// Whether this is the first time that a call goes astray for want of input, a file, or a pointer in a
/// global.
bool Judge::wantsSetting(const Test &test, const Execution &execution) const {
  const model::CallableId callable = test[execution.failure.call].callable;
  if (hasStranded_[indexOf(callable)] || !isSet(program_.callables[callable].function))
    return false;
  if (execution.verdict == Verdict::Unruly)
    return execution.effects.usedFiles || execution.effects.readStdin;
  return execution.failure.group == model::FailureClass::Null &&
         std::ranges::count(test.nodes, NodeKind::Null, &sequence::Node::kind) == 0;
}

void Judge::noteStranded(const Test &test, const Execution &execution) {
  hasStranded_[indexOf(test[execution.failure.call].callable)] = true;
  stranded_.push_back(contracts::withoutSkippedCalls(test, execution));
  harvest(Test(stranded_.back()));
}

const std::vector<Test> &Judge::stranded() {
  std::erase_if(stranded_, [&](const Test &test) {
    return archive_.covers(
        program_.functions[program_.callables[test[test.steps.back()].callable].function].goals.front());
  });
  return stranded_;
}

void Judge::examine(const Test &test, const sequence::Failure &failure) {
  if (std::optional<contracts::Finding> finding = triage_.examine(test, failure)) {
    if (finding->rule.empty())
      costAtLastGain_ = runner_.totalCost();
    news_.findings.push_back(std::move(*finding));
  }
}

void Judge::discover(const Test &found, const Execution &execution) {
  const std::vector<Feature> features = population_.novelFeatures(execution.counters, execution.cost);
  const auto isNew = [&](const Feature &feature) { return !population_.holderOf(feature.counter); };
  const bool reachesNewCounter = std::ranges::any_of(features, isNew);
  const bool reachesNewCode = std::ranges::any_of(features, [&](const Feature &feature) {
    const model::GoalId goal = program_.goalOfCounter[feature.counter];
    return isNew(feature) && (!isSet(goal) || program_.goals[goal].kind < model::OutcomeKind::Probe);
  });
  Test test =
      trim(contracts::withoutSkippedCalls(found, execution), features, reachesNewCounter, execution.cost);

  // The trimmed test may be novel in ways of its own, and its trace gives every objective a first distance.
  const Execution &traced = runner_.run(test, Depth::Trace);
  if (traced.verdict != Verdict::Passed)
    return;
  frontier_.offer(test, traced);
  for (const sequence::Comparison &comparison : traced.comparisons)
    if (reachesNewCounter && comparison.kind >= sequence::ComparisonKind::Bytes)
      seeds_.addToken(comparison.rhsBytes());
  population_.add(test, traced.counters, traced.cost);
  discoveries_ += reachesNewCounter;

  if (reachesNewCode)
    harvest(test);
  admit(test);
  for (const Feature &feature : features)
    if (const model::GoalId goal = program_.goalOfCounter[feature.counter];
        isSet(goal) && !archive_.covers(goal))
      rejected_.push_back(feature.counter);
}

Test Judge::trim(const Test &test, std::span<const Feature> features, bool reachesNewCounter,
                 std::uint64_t cost) {
  sequence::Minimizer minimizer(
      program_, test,
      [&](Test &candidate) {
        contracts_.enforce(candidate);
        const Execution &execution = runner_.run(candidate);
        return execution.verdict == Verdict::Passed &&
               std::ranges::all_of(features, [&](const Feature &feature) {
                 return execution.counters[indexOf(feature.counter)] >= feature.count;
               });
      },
      trialsFor(test, cost));
  if (test.steps.size() > 1)
    minimizer.removeCalls();
  if (reachesNewCounter || test.bytePool.size() > 256)
    minimizer.shortenArrays(true);
  return minimizer.result();
}

/// The test is shortened first, since a slot then holds later tests to the very path that it was bound to.
void Judge::bindNews(const Test &test, std::uint64_t cost) {
  const auto hasNews = [&](Test &candidate) {
    contracts_.enforce(candidate);
    const Execution &execution = runner_.run(candidate);
    return execution.verdict == Verdict::Passed && execution.hasNews;
  };
  sequence::Minimizer minimizer(program_, test, hasNews, trialsFor(test, cost));
  minimizer.removeCalls();
  minimizer.shortenArrays(true);
  Test shortest = minimizer.result();
  if (!hasNews(shortest))
    return;
  runner_.binder()->bind();
  if (const Execution &execution = runner_.run(shortest); execution.verdict == Verdict::Passed)
    discover(shortest, execution);
}

void Judge::takeIn(const Test &test) {
  if (runner_.binder())
    runner_.runAndBind(test);
  admit(test);
}

void Judge::admit(const Test &test) {
  contracts::Completion completion = cleanup_.complete(test);
  if (completion.verdict == Verdict::Failed)
    examine(completion.test, completion.failure);
  Witness witness{std::move(completion.test), std::move(completion.covered)};
  if (completion.verdict != Verdict::Passed || !archive_.wouldGain(witness) ||
      !keepStableGoals(witness, completion.effects.usedChance) || !archive_.wouldGain(witness))
    return;
  Witness &told = news_.witnesses.emplace_back(witness);
  Witness slots{witness.test, {}};
  const auto isSlot = [&](model::GoalId goal) { return program_.goals[goal].isSlot; };
  std::ranges::copy_if(told.covered, std::back_inserter(slots.covered), isSlot);
  std::erase_if(told.covered, isSlot);
  if (archive_.wouldGain(slots))
    news_.slotHolders.push_back(told);
  store(std::move(witness));
}

std::optional<Test> Judge::complete(const Test &test) {
  contracts::Completion completion = cleanup_.complete(test);
  Witness witness{std::move(completion.test), {}};
  const bool isSound =
      completion.verdict == Verdict::Passed && keepStableGoals(witness, completion.effects.usedChance);
  return isSound ? std::optional(std::move(witness.test)) : std::nullopt;
}

void Judge::admitKiller(Witness witness) {
  news_.witnesses.push_back(witness);
  store(std::move(witness));
}

void Judge::store(Witness witness) {
  const bool movesFrontier = std::ranges::any_of(witness.covered, [&](model::GoalId goal) {
    return program_.goals[goal].kind < model::OutcomeKind::Probe && !archive_.covers(goal);
  });
  const bool kills =
      !witness.covered.empty() && program_.goals[witness.covered[0]].kind == model::OutcomeKind::Mutant;
  if (archive_.add(std::move(witness)) != 0)
    (kills ? costAtLastKill_ : costAtLastGain_) = runner_.totalCost();
  if (movesFrontier)
    frontier_.refresh();
}

bool Judge::keepStableGoals(Witness &witness, bool usesChance) {
  for (std::uint32_t variation = 1; variation <= (usesChance ? kReplaysUnderChance : kReplays); ++variation) {
    const Execution &execution = runner_.run(witness.test, Depth::Audit, variation);
    if (execution.verdict != Verdict::Passed || execution.calls.size() != witness.test.steps.size())
      return false;
    std::erase_if(witness.covered, [&](model::GoalId goal) { return !covers(program_, execution, goal); });
  }
  return true;
}

/// What one call takes or gives back may be what another needs.
void Judge::harvest(const Test &test) {
  Anatomy anatomy;
  anatomy.dissect(test, contracts_);
  for (const NodeId id : anatomy.values())
    if (test[id].kind == NodeKind::Buffer && program_.types[test[id].type].size <= 1 &&
        test.bytes(id).find_first_not_of('\0') != std::string_view::npos)
      seeds_.addSample(test.bytes(id), anatomy.placeOf(id).callable);

  const Execution &execution = runner_.run(test, Depth::Observe);
  for (const std::string &bytes : execution.produced)
    seeds_.addOutput(bytes);
  for (const sequence::CallRecord &record : execution.records)
    for (const sequence::Observation &observation : record.observations)
      if (observation.kind == sequence::ValueKind::String || observation.kind == sequence::ValueKind::Text)
        seeds_.addSample(observation.bytes);

  if (execution.effects.usedFiles)
    learnPaths(test, anatomy);
}

/// A string is a file's name if it reaches the kernel as one.
void Judge::learnPaths(const Test &test, const Anatomy &anatomy) {
  constexpr std::string_view kMarker = "marker.txt";
  for (const NodeId id : test.nodes.ids()) {
    if (test[id].kind != NodeKind::Buffer || !program_.types[test[id].type].isCharacter ||
        program_.types[test[id].type].size != 1)
      continue;
    Anatomy::Place place = anatomy.placeOf(id);
    if (test[place.holder].kind == NodeKind::Container)
      place = anatomy.placeOf(place.holder);
    if (place.isPath || test[place.holder].kind != NodeKind::Call)
      continue;
    Test trial = test;
    trial.setBytes(id, kMarker);
    if (std::ranges::count(runner_.run(trial, Depth::Observe).paths, kMarker) != 0)
      contracts_.add({.kind = contracts::RuleKind::Path,
                      .origin = contracts::Origin::Trial,
                      .callable = place.callable,
                      .operand = place.index});
  }
}

void Judge::immigrate(const Witness &witness) {
  store(witness);
  Test test = witness.test;
  attempt(test);
}

void Judge::reopenRejectedGoals() {
  for (const model::CounterId counter : std::exchange(rejected_, {}))
    if (!archive_.covers(program_.goalOfCounter[counter]))
      population_.forget(counter);
}

} // namespace allele::search

#include "runtime/solving/Agenda.h"

#include "runtime/model/Spelling.h"
#include "runtime/sequence/Editing.h"

#include <algorithm>

namespace allele::solving {
namespace {

using model::FailureClass;
using model::GoalId;
using model::isSet;
using model::OutcomeKind;

struct Attempt {
  unsigned rank;
  Effort effort;
  Freedom freedom = Freedom::Scalars;
  /// It is made only if the one before ran out of steps.
  bool isForHardOnes = false;
};

constexpr std::uint32_t kAnyDepth = 64;
constexpr std::array<Attempt, 5> kProofs = {{
    {0, {.instructions = 10'000}}, // LLVM's ranges alone
    {1, {.callDepth = 2, .instructions = 10'000, .formulaSize = 90, .solverSteps = 8'000}},
    {2, {.callDepth = 2, .instructions = 10'000, .formulaSize = 260, .solverSteps = 400'000}, {}, true},
    {4,
     {.unrolling = 12,
      .callDepth = 4,
      .instructions = 30'000,
      .formulaSize = 1500,
      .solverSteps = 1'000'000}},
    {6,
     {.unrolling = 64,
      .callDepth = 8,
      .instructions = 100'000,
      .formulaSize = 8000,
      .solverSteps = 5'000'000}},
}};
constexpr std::array<Attempt, 5> kReplays = {{
    {3, {.unrolling = 4, .callDepth = kAnyDepth, .instructions = 20'000, .solverSteps = 200'000}},
    {4,
     {.unrolling = 16,
      .callDepth = kAnyDepth,
      .instructions = 50'000,
      .solverSteps = 1'000'000,
      .onlyInput = 1},
     {},
     true},
    {4,
     {.unrolling = 32, .callDepth = kAnyDepth, .instructions = 50'000, .solverSteps = 500'000},
     Freedom::Elements},
    {5,
     {.unrolling = 16,
      .callDepth = kAnyDepth,
      .instructions = 100'000,
      .solverSteps = 2'000'000,
      .onlyInput = 2},
     {},
     true},
    {7,
     {.unrolling = 64, .callDepth = kAnyDepth, .instructions = 400'000, .solverSteps = 5'000'000},
     Freedom::Elements},
}};
/// The other calls may set globals that matter.
constexpr std::size_t kFirstWholeReplay = 2;
constexpr std::size_t kMostClaimsInQuery = 256;
/// Or one query could take all that the solver is allowed.
constexpr std::uint32_t kMostStepsInQuery = 2'000'000;
/// Checks are many, and most of them cannot fail.
constexpr unsigned kDelayOfChecks = 2;
constexpr unsigned kDelayOfMutants = 2;
/// Unless they are a criterion, they wait for every attempt on a branch.
constexpr unsigned kDelayOfUnwantedMutants = 8;
constexpr unsigned kMostChangesOfLead = 3;
constexpr std::size_t kMostLinesNamed = 8;

std::size_t attemptAfter(std::size_t place, std::span<const Attempt> attempts, bool ranOutOfSteps) {
  do
    ++place;
  while (place < attempts.size() && attempts[place].isForHardOnes && !ranOutOfSteps);
  return place;
}

std::uint32_t numberOf(model::CounterId counter) {
  return static_cast<std::uint32_t>(counter);
}

std::string explain(const Result &proof, std::uint32_t ownLine) {
  if (proof.method == Method::NoPath)
    return "no path leads there";
  if (proof.method == Method::Ranges)
    return "the range of a value on the way there rules it out";
  std::vector<std::string> lines;
  for (const std::uint32_t line : proof.lines)
    if (line != ownLine)
      lines.push_back(std::to_string(line));
  if (lines.empty())
    return "no values give that, whatever the inputs and the state";
  if (lines.size() > kMostLinesNamed) {
    lines.erase(lines.begin() + 1, lines.end() - 1);
    return "it contradicts what holds after lines " + model::join(lines, " to ");
  }
  return (lines.size() == 1 ? "it contradicts what holds after line "
                            : "it contradicts what holds after lines ") +
         model::join(lines);
}

} // namespace

Agenda::Agenda(const model::Program &program, const contracts::Contracts &contracts, IsCovered isCovered)
    : program_(program), contracts_(contracts), isCovered_(std::move(isCovered)) {
  for (std::size_t index = 0; index < program.suspicions.size(); ++index)
    addSuspicion(index);
  addGoals();
  for (const model::McdcCondition &condition : program.conditions)
    for (const auto &[first, second] : condition.pairs)
      conditions_.insert({{first, &condition}, {second, &condition}});
}

void Agenda::addGoals() {
  std::map<GoalId, std::vector<const model::Outcome *>> copies; // parallel to each goal's counters
  for (const model::LinkedFunction &function : program_.functions)
    for (std::size_t index = 0; index < function.outcomes.size() && function.isEmitted; ++index)
      if (const OutcomeKind kind = program_.goals[function.goals[index]].kind;
          kind == OutcomeKind::Branch || kind == OutcomeKind::Vector || kind == OutcomeKind::Block)
        copies[function.goals[index]].push_back(&function.outcomes[index]);
  for (const auto &[goal, outcomes] : copies) {
    if (!std::ranges::all_of(outcomes,
                             [](const model::Outcome *copy) { return copy->isCounted || copy->isCutOff; }))
      continue;
    Task &task = tasks_.emplace_back(Task{
        .goal = goal, .delay = program_.suspicions.empty() ? 0U : 2U, .reason = {.method = Method::NoPath}});
    ofGoals_[goal] = &task;
    // A check reports no coverage.
    task.nextProof = program_.suspicions.empty() ? 0 : kProofs.size();
    for (std::size_t copy = 0; copy < outcomes.size(); ++copy)
      if (const std::uint32_t counter = numberOf(program_.goals[goal].counters[copy]);
          outcomes[copy]->isCounted)
        task.claims.emplace_back(Claim{.counter = counter}, counter);
    if (task.claims.empty())
      settle(task);
  }
}

/// A proof for every call of the function with the line covers any caller. But a block may be released or
/// lost before or after that call, and then only the function where the analyser started will do.
void Agenda::addSuspicion(std::size_t index) {
  const model::Suspicion &suspicion = program_.suspicions[index];
  const auto entriesAt = [&](const model::SourceLine &place) {
    const model::LinkedLine *line = program_.lineAt(place);
    return line ? program_.goals[program_.functions[line->function].goals[0]].counters
                : std::vector<model::CounterId>();
  };
  const std::vector<model::CounterId> own = entriesAt(suspicion.place);
  const std::vector<model::CounterId> first =
      suspicion.path.empty() ? own : entriesAt(suspicion.path.front());
  const auto add = [&](const std::vector<model::CounterId> &roots) {
    Task &task = tasks_.emplace_back(Task{.suspicion = index, .reason = {.method = Method::NoPath}});
    ofSuspicions_.emplace(index, &task);
    for (std::size_t copy = 0; copy < own.size(); ++copy)
      task.claims.emplace_back(
          Claim{numberOf(own[copy]), suspicion.group, suspicion.check, {suspicion.place.line}},
          numberOf(roots[copy]));
    return &task;
  };
  if (own.empty())
    return;
  const bool isAboutBlocks = suspicion.group == FailureClass::Lifetime ||
                             suspicion.group == FailureClass::Leak || suspicion.group == FailureClass::Other;
  const bool knowsStart = !suspicion.path.empty() && first == own;
  add(own)->nextProof = isAboutBlocks && !knowsStart ? kProofs.size() : 0;
  if (first != own && first.size() == 1 && own.size() == 1)
    add(first)->nextReplay = kReplays.size();
}

Agenda::Task &Agenda::taskOfCheck(model::SiteId id) {
  Task *&task = ofChecks_[id];
  if (!task) {
    const model::LinkedSite &site = program_.sites[id];
    task = &tasks_.emplace_back(Task{.delay = kDelayOfChecks});
    for (const model::CounterId entry : program_.goals[program_.functions[site.function].goals[0]].counters)
      task->claims.emplace_back(
          Claim{numberOf(entry),
                *site.check == AlleleCheckIndex ? FailureClass::Bounds : FailureClass::Arithmetic,
                *site.check,
                {site.line}},
          numberOf(entry));
  }
  return *task;
}

Agenda::Task &Agenda::taskOfMutant(GoalId goal) {
  Task *&task = ofGoals_[goal];
  if (!task) {
    task = &tasks_.emplace_back(Task{.goal = goal,
                                     .delay = program_.criteria.has(options::Criterion::Mutation)
                                                  ? kDelayOfMutants
                                                  : kDelayOfUnwantedMutants,
                                     .nextProof = 1});
    for (const model::LinkedMutant::Copy &copy : program_.mutantOf(goal).copies)
      task->claims.emplace_back(Claim{.counter = numberOf(copy.entry), .mutant = model::indexOf(copy.own)},
                                numberOf(copy.entry));
  }
  return *task;
}

void Agenda::setLeads(std::vector<sequence::Lead> leads) {
  leads_ = std::move(leads);
  for (Task &task : tasks_)
    task.lead.reset();
  for (std::size_t index = 0; index < leads_.size(); ++index) {
    const sequence::Lead &lead = leads_[index];
    for (const GoalId goal : lead.goals)
      if (program_.goals[goal].kind == OutcomeKind::Mutant)
        follow(taskOfMutant(goal), index);
      else if (const auto found = ofGoals_.find(goal); found != ofGoals_.end())
        follow(*found->second, index);
    if (isSet(lead.check))
      follow(taskOfCheck(lead.check), index);
    if (lead.suspicion && ofSuspicions_.contains(*lead.suspicion))
      follow(*ofSuspicions_.lower_bound(*lead.suspicion)->second, index);
  }
}

/// A test of other calls is another problem, though seldom an easier one.
void Agenda::follow(Task &task, std::size_t lead) {
  std::vector<model::CallableId> calls;
  for (const sequence::NodeId step : leads_[lead].test.steps)
    calls.push_back(leads_[lead].test[step].callable);
  const bool isHard = task.nextReplay < kReplays.size() && kReplays[task.nextReplay].isForHardOnes;
  if (std::exchange(task.leadCalls, calls) != calls && task.nextReplay != 0 && !isHard &&
      ++task.changesOfLead <= kMostChangesOfLead)
    task.nextReplay = 0;
  task.lead = lead;
}

bool Agenda::isNeededVector(GoalId vector) const {
  const auto isShown = [&](const auto &pair) { return isCovered_(pair.first) && isCovered_(pair.second); };
  const auto [first, end] = conditions_.equal_range(vector);
  return program_.goals[vector].isCombination ||
         (program_.criteria.has(options::Criterion::Mcdc) && std::any_of(first, end, [&](const auto &entry) {
            return std::ranges::none_of(entry.second->pairs, isShown);
          }));
}

bool Agenda::isOpen(const Task &task) const {
  if (task.isSettled || !isSet(task.goal))
    return !task.isSettled;
  return !isCovered_(task.goal) &&
         (program_.goals[task.goal].kind != OutcomeKind::Vector || isNeededVector(task.goal));
}

/// A goal beyond the frontier, or a vector, is mostly open because some branch is.
unsigned Agenda::delayOf(const Task &task, unsigned rank) const {
  if (!isSet(task.goal) || rank == 0)
    return task.delay;
  const model::Goal &goal = program_.goals[task.goal];
  const bool isNext = std::ranges::any_of(
      goal.parents, [&](GoalId parent) { return isCovered_(parent) || proofs_.infeasible.contains(parent); });
  return task.delay + (!isNext ? 2 : goal.kind == OutcomeKind::Vector ? 1 : 0);
}

std::optional<Query> Agenda::next(unsigned rank) {
  const Task *first = nullptr;
  bool isProof = false;
  for (const Task &task : tasks_) {
    const auto consider = [&](std::span<const Attempt> attempts, std::size_t place, bool isOfProof) {
      if (place < attempts.size() && attempts[place].rank + (first ? 1 : 0) <= rank && isOpen(task) &&
          attempts[place].rank + delayOf(task, attempts[place].rank) + (first ? 1 : 0) <= rank) {
        first = &task;
        isProof = isOfProof;
        rank = attempts[place].rank + delayOf(task, attempts[place].rank);
      }
    };
    consider(kProofs, task.nextProof, true);
    consider(kReplays, task.lead ? task.nextReplay : kReplays.size(), false);
  }
  if (!first)
    return std::nullopt;
  asked_.clear();
  openTest_.reset();
  ++proofs_.queries;
  return isProof ? askForProofs(*first) : askForTests(*first);
}

Query Agenda::askForProofs(const Task &first) {
  // A counter belongs to the copy of the function whose entry has the nearest one before it.
  const auto entryOf = [&](const Task &task) {
    std::uint32_t counter = task.claims[task.provedCopies].second;
    return isSet(task.goal) ? counter - program_.goals[task.goal].outcome : counter;
  };
  Query query{.root = first.claims[first.provedCopies].second, .effort = kProofs[first.nextProof].effort};
  const unsigned rank = kProofs[first.nextProof].rank;
  const std::size_t most =
      std::clamp<std::size_t>(kMostStepsInQuery / (query.effort.solverSteps + 1), 1, kMostClaimsInQuery);
  for (Task &task : tasks_)
    if (asked_.size() < most && !task.isSettled && task.nextProof == first.nextProof &&
        isSet(task.goal) == isSet(first.goal) &&
        (&task == &first || (!task.standsAlone() && !first.standsAlone() && task.provedCopies == 0 &&
                             first.provedCopies == 0 && entryOf(task) == entryOf(first))) &&
        isOpen(task) && delayOf(task, rank) == delayOf(first, rank)) {
      asked_.push_back(&task);
      query.claims.push_back(task.claims[task.provedCopies].first);
    }
  return query;
}

/// A lead may have calls that have nothing to do with the goal, and the solver would follow them all.
sequence::Test Agenda::partFor(const Task &task) const {
  const sequence::Test &lead = leads_[*task.lead].test;
  const model::FunctionId function = program_.firstCopyOf(
      program_.goals[program_.goalOfCounter[static_cast<model::CounterId>(task.claims[0].first.counter)]]
          .function);
  sequence::Test part;
  for (const sequence::Test &candidate : splitApart(lead))
    for (const sequence::NodeId step : candidate.steps) {
      const model::LinkedCallable &callable = program_.callables[candidate[step].callable];
      if (callable.kind >= model::CallableKind::GlobalSetter &&
          callable.kind <= model::CallableKind::Environment)
        return lead;
      if (isSet(callable.function) && program_.firstCopyOf(callable.function) == function)
        part = candidate;
    }
  return part.steps.empty() || task.nextReplay >= kFirstWholeReplay ? lead : part;
}

Query Agenda::askForTests(const Task &first) {
  const Attempt &attempt = kReplays[first.nextReplay];
  openTest_.emplace(program_, contracts_, partFor(first), attempt.freedom);
  Query query{.script = openTest_->script(), .effort = attempt.effort};
  for (Task &task : tasks_)
    if (task.lead == first.lead && task.nextReplay == first.nextReplay && isOpen(task))
      for (const auto &[claim, root] :
           task.claims | std::views::take(task.standsAlone() ? 1 : kMostClaimsInQuery)) {
        asked_.push_back(&task);
        query.claims.push_back(claim);
      }
  return query;
}

std::vector<sequence::Test> Agenda::take(const Answer &answer) {
  std::vector<sequence::Test> tests;
  std::map<Task *, bool> isHard;
  for (std::size_t index = 0; index < asked_.size(); ++index) {
    const Result &result = answer.results[index];
    if (!openTest_)
      takeProof(*asked_[index], result);
    else
      isHard[asked_[index]] |= result.verdict == Verdict::TooHard;
    if (result.verdict == Verdict::Broken)
      tests.push_back(openTest_->with(result.inputs));
  }
  for (const auto &[task, ranOut] : isHard)
    task->nextReplay = attemptAfter(task->nextReplay, kReplays, ranOut);
  proofs_.counterexamples += tests.size();
  return tests;
}

void Agenda::takeProof(Task &task, const Result &result) {
  if (result.verdict != Verdict::Proved) {
    task.nextProof = result.verdict == Verdict::Undecided
                         ? kProofs.size()
                         : attemptAfter(task.nextProof, kProofs, result.verdict == Verdict::TooHard);
    return;
  }
  if (result.method >= task.reason.method)
    task.reason = result;
  if (++task.provedCopies == task.claims.size())
    settle(task);
}

void Agenda::settle(Task &task) {
  task.isSettled = true;
  const std::string scope =
      task.claims.size() > 1
          ? ", in each of the " + std::to_string(task.claims.size()) + " copies of its function"
          : "";
  if (isSet(task.goal)) {
    proofs_.infeasible[task.goal] =
        (!task.standsAlone()                     ? explain(task.reason, program_.outcomeOf(task.goal).line)
         : task.reason.method == Method::Effects ? "no call of the function has another result or effect"
                                                 : "it never gives another value there") +
        scope;
    news_.push_back(task.goal);
    // No test will reach these, so none will be a lead for them.
    for (const model::LinkedMutant &mutant : program_.mutants)
      if (program_.goals[mutant.goal].parents[0] == task.goal)
        taskOfMutant(mutant.goal);
  } else if (task.suspicion) {
    const GoalId entry = program_.goalOfCounter[static_cast<model::CounterId>(task.claims[0].second)];
    const model::Suspicion &suspicion = program_.suspicions[*task.suspicion];
    const std::string reason =
        task.reason.method == Method::Solver ? ": " + explain(task.reason, suspicion.place.line) : "";
    proofs_.refuted[*task.suspicion] = "no call of " +
                                       program_.functions[program_.goals[entry].function].name + " fails so" +
                                       reason + scope;
    for (auto [other, end] = ofSuspicions_.equal_range(*task.suspicion); other != end; ++other)
      other->second->isSettled = true;
  }
}

} // namespace allele::solving

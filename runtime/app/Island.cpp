#include "runtime/app/Island.h"

#include "runtime/app/SolverTurns.h"

#include <algorithm>

namespace allele::app {
namespace {

// In the units of Execution::cost, not in time, so that a run with a budget in executions repeats.
constexpr std::uint64_t kSecond = 1'000'000'000;
constexpr std::uint64_t kBetweenReports = kSecond / 20;
constexpr std::uint64_t kShortestStall = 2 * kSecond;
/// A check that cannot fail never settles. Once all else has, faults get this long without a gain, or this
/// many tests.
constexpr std::uint64_t kFaultHuntCost = 2 * kSecond;
constexpr std::uint64_t kFaultHuntExecutions = 400'000;

/// The encoder is trained at a plateau this long, so a subject that is done sooner never waits for it.
constexpr std::uint64_t kPlateau = kSecond / 2;
/// Each training waits until the search has cost this many times what it had at the one before.
constexpr std::uint64_t kTrainingInterval = 4;
/// The API has this share of a budget to itself, unless it stalls sooner.
constexpr double kApiShare = 0.75;

class Island {
public:
  Island(const model::Program &program, const IslandPlan &plan, sequence::Runner &runner,
         os::Channel &supervisor, Gauges &gauges)
      : program_(program), plan_(plan), runner_(runner), supervisor_(supervisor), gauges_(gauges),
        contracts_(program, plan.rules), search_(program, contracts_, runner, plan.settings),
        trainingsLeft_(plan.trainings), turns_(plan.budget.time.has_value(), !program.suspicions.empty()) {
    contracts_.takeNews();
  }

  void run() {
    for (const sequence::Witness &witness : plan_.witnesses)
      search_.judge().immigrate(witness);
    for (bool isLast = false; !isLast;) {
      const double spent = plan_.budget.spent(runner_.executions());
      if (plan_.mayCallInternals && !search_.includesInternals() &&
          (spent >= kApiShare || isStalled() || search_.isIdle())) {
        search_.includeInternals();
        phaseStart_ = runner_.totalCost();
      }
      isLast = spent >= 1 || gauges_.mustStop || search_.isIdle() || isSettled() ||
               (!plan_.budget.isLimited() && isStalled() &&
                (!plan_.consultsSolver || turns_.hasAdvisedOn(lastGain())));
      if (!isLast)
        search_.step(plan_.budget.executions.value_or(UINT64_MAX));
      report(isLast);
    }
  }

private:
  std::uint64_t lastGain() {
    const bool countsKills = program_.criteria.has(options::Criterion::Mutation) || search_.isSettled();
    return std::max(
        {search_.judge().costAtLastGain(), countsKills ? search_.judge().costAtLastKill() : 0, phaseStart_});
  }

  /// Stalled: nothing new for as long as it took to get this far.
  bool isStalled() {
    return runner_.totalCost() - lastGain() > std::max(kShortestStall, lastGain() - phaseStart_);
  }

  bool isSettled() {
    if (std::exchange(gainSeen_, lastGain()) != lastGain())
      executionsAtGain_ = runner_.executions();
    const bool hasHunted = runner_.totalCost() - lastGain() > kFaultHuntCost ||
                           runner_.executions() - executionsAtGain_ > kFaultHuntExecutions;
    // Nobody knows how many transitions there are, either.
    const bool mustHunt =
        program_.criteria.has(options::Criterion::Fault) || program_.criteria.has(options::Criterion::State);
    return search_.isSettled() && (hasHunted || !mustHunt) &&
           (!program_.criteria.has(options::Criterion::Mutation) || search_.hunter().isSettled());
  }

  bool wantsTraining() {
    return trainingsLeft_ != 0 && runner_.totalCost() >= nextTraining_ &&
           runner_.totalCost() - lastGain() > kPlateau && !search_.judge().frontier().isSettled();
  }

  void report(bool isLast) {
    search::News news = search_.judge().takeNews();
    const bool asks = !isLast && wantsTraining();
    std::optional<Consultation> consultation = isLast ? std::nullopt : consultIfDue();
    const bool consults = consultation.has_value();
    if (!isLast && !asks && !consults && news.witnesses.empty() && news.findings.empty() &&
        runner_.totalCost() < nextReport_)
      return;
    if (asks) {
      --trainingsLeft_;
      nextTraining_ = kTrainingInterval * runner_.totalCost();
    }
    nextReport_ = runner_.totalCost() + kBetweenReports;
    supervisor_.send(
        encode(Report{std::move(news.witnesses), std::move(news.findings), contracts_.takeNews(),
                      asks || isLast ? std::optional(search_.observations()) : std::nullopt, isLast,
                      isLast ? search_.judge().frontier().nearMisses() : std::vector<sequence::NearMiss>(),
                      std::move(news.slotHolders), std::move(consultation), std::exchange(solved_, {})}));
    const std::optional<std::string> message = isLast ? std::nullopt : supervisor_.receive();
    if (!message)
      return;

    Reply reply = decode<Reply>(*message);
    for (const contracts::Rule &rule : reply.rules)
      contracts_.add(rule);
    contracts_.takeNews();
    for (const sequence::Witness &witness : reply.witnesses)
      search_.judge().immigrate(witness);
    for (sequence::Test &test : reply.migrants) {
      search_.judge().takeIn(test);
      search_.judge().attempt(test);
    }
    if (reply.embeddings)
      search_.setEmbeddings(std::move(*reply.embeddings));
    if (consults)
      turns_.note(reply.advice);
    follow(reply.advice);
  }

  std::optional<Consultation> consultIfDue() {
    std::optional<Consultation> consultation =
        plan_.consultsSolver ? turns_.due(runner_.totalCost(), lastGain(), isStalled()) : std::nullopt;
    if (consultation)
      consultation->leads = search_.leads();
    return consultation;
  }

  void follow(Advice &advice) {
    search::Judge &judge = search_.judge();
    judge.frontier().ruleOut(advice.infeasible);
    if (advice.tests.empty())
      return;
    std::vector<model::GoalId> open;
    std::ranges::copy_if(program_.goals.ids(), std::back_inserter(open),
                         [&](model::GoalId goal) { return !judge.archive().covers(goal); });
    for (sequence::Test &test : advice.tests) {
      judge.trace(test);
      judge.takeIn(normalized(test));
      search_.hunter().survey(normalized(test));
    }
    std::ranges::copy_if(open, std::back_inserter(solved_),
                         [&](model::GoalId goal) { return judge.archive().covers(goal); });
  }

  const model::Program &program_;
  const IslandPlan &plan_;
  sequence::Runner &runner_;
  os::Channel &supervisor_;
  Gauges &gauges_;
  contracts::Contracts contracts_;
  search::Search search_;
  unsigned trainingsLeft_;
  SolverTurns turns_;
  std::vector<model::GoalId> solved_;
  std::uint64_t nextTraining_ = 0;
  std::uint64_t nextReport_ = 0;
  std::uint64_t phaseStart_ = 0;
  std::uint64_t gainSeen_ = 0;
  std::uint64_t executionsAtGain_ = 0;
};

} // namespace

double Budget::spent(std::uint64_t executionsSoFar) const {
  const double ofTime = time ? std::chrono::duration<double>(Clock::now() - start) / *time : 0;
  const double ofExecutions =
      executions ? static_cast<double>(executionsSoFar) / static_cast<double>(*executions) : 0;
  return std::max(ofTime, ofExecutions);
}

void runIsland(const model::Program &program, const IslandPlan &plan, sequence::Runner &runner,
               os::Channel &supervisor, Gauges &gauges) {
  Island(program, plan, runner, supervisor, gauges).run();
}

} // namespace allele::app

#include "runtime/app/Supervisor.h"

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace allele::app {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 100ms;
/// How long past the deadline a worker may take to finish its turn.
constexpr double kGraceSeconds = 0.3;
constexpr std::uint64_t kMostFruitlessStarts = 50;

volatile std::sig_atomic_t isInterrupted = 0;

void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { isInterrupted = 1; };
  // A second one has its usual effect.
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
}

/// The published ranking takes no account of what the search observes, so one training is all that it needs.
unsigned trainingsOf(const model::Graph &graph, const options::Options &options) {
  if (options.algorithm != options::Algorithm::DynaMosa || !usesEncoder(options.ranking))
    return 0;
  if (options.ranking == options::Ranking::Norm)
    return 1;
  // The search tries them all in less time than the ranker takes to start.
  constexpr std::ptrdiff_t kFewVariables = 24;
  return std::ranges::count_if(graph.vertices, &model::Vertex::isState) <= kFewVariables ? 0 : UINT_MAX;
}

} // namespace

Supervisor::Supervisor(const model::Program &program, exec::Monitor *monitor, contracts::Contracts &contracts,
                       const options::Options &options, search::Settings settings, Keeper &keeper)
    : program_(program), monitor_(monitor), contracts_(contracts), options_(options),
      settings_(std::move(settings)), keeper_(keeper), archive_(program),
      ranker_(program.graph, options.ranking, options.seed),
      solver_(
          program, contracts, [this](model::GoalId goal) { return archive_.covers(goal); },
          options.seconds || !options.executions) {
  if (options.seconds)
    budget_.time =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*options.seconds));
}

void Supervisor::search(os::Rank rank) {
  // A launcher starts a rank for each core.
  const unsigned cores = rank.count > 1 ? 1 : os::usableCoreCount();
  const std::uint64_t jobs = std::min<std::uint64_t>(options_.jobs != 0 ? options_.jobs : cores,
                                                     options_.executions.value_or(UINT64_MAX));
  while (posts_.size() < jobs)
    posts_.emplace_back(program_, monitor_, !options_.noSandbox);
  if (options_.executions)
    budget_.executions = *options_.executions / jobs;
  // No two ranks or shards may repeat each other's tests, nor may a search that goes on from an earlier one.
  const std::uint64_t place = (std::uint64_t{rank.index} << 20) + options_.shard.index;
  settings_.seed = search::Random(options_.seed).next() + (place << 44) + (archive_.coveredBranches() << 12);

  relay_.emplace(rank);
  for (const sequence::Witness &witness : archive_.witnesses())
    relay_->send(keeper_.entryOf(witness.test));
  catchInterrupts();
  budget_.start = Clock::now();
  noteProgress();
  for (std::size_t index = 0; index < posts_.size(); ++index)
    start(index);

  for (;;) {
    std::vector<os::Channel *> channels;
    for (Post &post : posts_) {
      post.worker.gauges().mustStop = isInterrupted != 0;
      if (post.worker.isRunning())
        channels.push_back(&post.worker.channel());
    }
    if (channels.empty() || (options_.seconds && elapsed() > *options_.seconds + kGraceSeconds))
      break;
    if (solver_.channel())
      channels.push_back(solver_.channel());
    os::Channel::poll(channels, kTick);
    for (std::size_t index = 0; index < posts_.size(); ++index)
      attend(index);
    attendSolver();
    takeMigrants(relay_->receive());
    keeper_.saveIfDue();
    showProgress(false);
  }

  for (Post &post : posts_)
    post.worker.stop();
  solver_.abandon();
  showProgress(true);
  result_.seconds = elapsed();
  keeper_.save();
  takeMigrants(relay_->finish(executions()));
  result_.executions = executions() + relay_->othersExecutions();
  relay_.reset();
  keeper_.save();
}

void Supervisor::prove() {
  constexpr std::uint64_t kAllowance = 10'000'000'000;
  constexpr unsigned kRank = 6;
  if (options_.noSolver)
    return;
  solver_.consult({.allowance = kAllowance, .rank = kRank});
  while (!solver_.poll())
    os::Channel::poll(std::array{solver_.channel()}, kTick);
  solver_.abandon();
}

SearchResult Supervisor::result() {
  result_.proofs = options_.noSolver ? sequence::Proofs() : solver_.proofs();
  result_.proofs.solved = std::move(result_.all.solved);
  result_.all.witnesses = archive_.witnesses();
  std::ranges::move(nearMisses_ | std::views::values, std::back_inserter(result_.all.nearMisses));
  return std::move(result_);
}

void Supervisor::start(std::size_t index) {
  Post &post = posts_[index];
  IslandPlan plan{.settings = settings_,
                  .budget = budget_,
                  .trainings = index == 0 ? trainingsOf(program_.graph, options_) : 0,
                  .consultsSolver =
                      index == 0 && !options_.noSolver && options_.algorithm == options::Algorithm::DynaMosa,
                  .mayCallInternals = std::ranges::count(program_.callables, model::Access::Internal,
                                                         &model::LinkedCallable::access) != 0,
                  .rules = contracts_.rules(),
                  .witnesses = archive_.witnesses()};
  // No two islands, and no two lives of one, may repeat each other's tests.
  plan.settings.seed = search::Random(settings_.seed + (index << 32) + post.starts++).next();
  post.pending = {};
  post.awaitsAdvice = false;
  const sequence::Proofs proofs = options_.noSolver ? sequence::Proofs() : solver_.proofs();
  std::ranges::copy(proofs.infeasible | std::views::keys, std::back_inserter(post.pending.advice.infeasible));
  for (const sequence::Witness &holder : result_.all.slotHolders)
    post.pending.migrants.push_back(holder.test);
  post.worker.start([&](sequence::Runner &runner, os::Channel &supervisor, Gauges &gauges) {
    runIsland(program_, plan, runner, supervisor, gauges);
  });
}

void Supervisor::attend(std::size_t index) {
  Post &post = posts_[index];
  if (!post.worker.isRunning() || post.awaitsAdvice)
    return;
  if (const std::optional<std::string> message = post.worker.channel().tryReceive()) {
    receive(index, decode<Report>(*message));
  } else if (post.worker.channel().isEnded() || post.worker.isStuck()) {
    post.worker.checkConstructors();
    // Without a budget, workers that keep dying would never live long enough to stall.
    const bool givesUp = ++post.fruitlessStarts >= kMostFruitlessStarts;
    if (givesUp)
      std::fputs("allele: warning: a worker keeps dying, and its search ends early\n", stderr);
    if (givesUp || isInterrupted)
      post.worker.stop();
    else
      start(index);
  }
}

void Supervisor::receive(std::size_t index, Report report) {
  Post &post = posts_[index];
  const bool isLast = report.isLast;
  if (isLast && index == 0)
    result_.all.observations = std::move(report.observations);
  else if (!isLast && report.observations)
    ranker_.train(*report.observations);
  std::optional<Consultation> consultation = std::exchange(report.consultation, std::nullopt);
  take(std::move(report), &post);
  noteProgress();
  if (isLast) {
    post.worker.stop();
    return;
  }
  post.awaitsAdvice = consultation.has_value();
  if (consultation)
    solver_.consult(std::move(*consultation));
  else
    reply(post);
}

void Supervisor::reply(Post &post) {
  collectEmbeddings();
  post.worker.channel().send(encode(std::exchange(post.pending, {})));
}

/// The first island waits meanwhile, so the solver takes no core that the search was not given.
void Supervisor::attendSolver() {
  Post &asker = posts_.front();
  if (!asker.awaitsAdvice)
    return;
  const bool isOver = isInterrupted != 0 || (options_.seconds && elapsed() > *options_.seconds);
  std::optional<Advice> advice = isOver ? solver_.abandon() : solver_.poll();
  if (!advice)
    return;
  const std::vector<model::GoalId> infeasible =
      std::exchange(advice->infeasible, asker.pending.advice.infeasible);
  asker.pending.advice = std::move(*advice);
  for (Post &post : posts_)
    std::ranges::copy(infeasible, std::back_inserter(post.pending.advice.infeasible));
  asker.awaitsAdvice = false;
  asker.worker.excuse();
  reply(asker);
}

void Supervisor::take(Report report, Post *sender) {
  auto others = posts_ | std::views::filter([&](const Post &other) { return &other != sender; });
  for (const contracts::Rule &rule : report.rules)
    if (contracts_.add(rule))
      for (Post &other : others)
        other.pending.rules.push_back(rule);
  for (const sequence::Witness &witness : report.witnesses) {
    if (archive_.add(witness) == 0)
      continue;
    keep(witness.test);
    if (sender)
      sender->fruitlessStarts = 0;
    for (Post &other : others)
      other.pending.witnesses.push_back(witness);
  }
  for (sequence::Witness &holder : report.slotHolders) {
    keep(holder.test);
    for (Post &other : others)
      other.pending.migrants.push_back(holder.test);
    result_.all.slotHolders.push_back(std::move(holder));
  }
  for (contracts::Finding &finding : report.findings) {
    keep(finding.test);
    result_.all.findings.push_back(std::move(finding));
  }
  std::ranges::copy(report.solved, std::back_inserter(result_.all.solved));
  for (const sequence::NearMiss &miss : report.nearMisses)
    if (sequence::NearMiss &nearest = nearMisses_.try_emplace(miss.site, miss).first->second;
        miss.distance < nearest.distance)
      nearest = miss;
}

void Supervisor::keep(const sequence::Test &test) {
  if (keeper_.add(test) && relay_)
    relay_->send(keeper_.entryOf(test));
}

/// The first island judges them, and hands on to the others those that gain.
void Supervisor::takeMigrants(const std::vector<std::string> &entries) {
  for (const std::string &entry : entries)
    if (std::optional<sequence::Test> test = keeper_.receive(entry))
      posts_.front().pending.migrants.push_back(std::move(*test));
}

void Supervisor::noteProgress() {
  if (archive_.coveredBranches() != (result_.progress.empty() ? 0 : result_.progress.back().branches))
    result_.progress.push_back({elapsed(), executions(),
                                static_cast<std::uint32_t>(archive_.coveredBranches()),
                                static_cast<std::uint32_t>(archive_.coveredInSources())});
}

void Supervisor::collectEmbeddings() {
  // With a budget in executions, they must arrive at the same count every time.
  const bool waits = options_.executions && !options_.seconds;
  while (ranker_.isBusy()) {
    const std::optional<graph::Matrix> embeddings = ranker_.collect(waits ? kTick : 0ms);
    if (embeddings)
      result_.embeddings = *embeddings;
    for (Post &post : posts_) {
      if (embeddings)
        post.pending.embeddings = embeddings;
      if (waits)
        post.worker.excuse();
    }
    if (!waits || isInterrupted)
      return;
  }
}

void Supervisor::showProgress(bool isLast) {
  if (isatty(STDERR_FILENO) == 0 || (!isLast && elapsed() < shownAt_ + 0.1))
    return;
  shownAt_ = elapsed();
  std::fputs("\r\033[K", stderr);
  if (isLast)
    return;
  const auto total = std::ranges::count(program_.goals, model::OutcomeKind::Branch, &model::Goal::kind);
  std::fprintf(stderr, "searching  %.0f s  branches %zu/%td  %.0f tests/s", shownAt_,
               archive_.coveredBranches(), total, static_cast<double>(executions()) / shownAt_);
}

std::uint64_t Supervisor::executions() const {
  std::uint64_t total = 0;
  for (const Post &post : posts_)
    total += post.worker.gauges().executions;
  return total;
}

double Supervisor::elapsed() const {
  return std::chrono::duration<double>(Clock::now() - budget_.start).count();
}

} // namespace allele::app

#include "runtime/app/Solver.h"

#include "runtime/app/Tools.h"
#include "runtime/exec/Image.h"

#include <iostream>

namespace allele::app {
namespace {

using namespace std::chrono_literals;

/// Z3 does not count all of its work, so the clock is a backstop. It is generous where results must repeat.
constexpr auto kPatience = 1s;
constexpr auto kPatiencePerStep = 2us;
constexpr int kPatienceWithoutClock = 20;
constexpr auto kPatienceAtStart = 60s;
constexpr unsigned kMostFailures = 8;

solving::Subject describeSubject(const model::Program &program) {
  solving::Subject subject{.tracksReads =
                               std::ranges::any_of(program.suspicions, [](const model::Suspicion &suspicion) {
                                 return suspicion.group >= model::FailureClass::Uninitialised;
                               })};
  for (const AlleleUnit &unit : exec::embeddedUnits()) {
    solving::Subject::Unit &described = subject.units.emplace_back();
    described.bitcode.assign(unit.bitcode, unit.bitcodeSize);
    for (const AlleleFunction &function : std::span(unit.functions, unit.functionCount)) {
      described.firstCounters.push_back(function.counters ? function.counters - exec::counterBytes().data()
                                                          : 0);
      described.firstSwitches.push_back(function.switches ? function.switches - exec::switchBytes().data()
                                                          : 0);
    }
  }
  return subject;
}

} // namespace

Solver::Solver(const model::Program &program, const contracts::Contracts &contracts,
               solving::Agenda::IsCovered isCovered, bool countsTime)
    : program_(program), agenda_(program, contracts, std::move(isCovered)), countsTime_(countsTime) {}

void Solver::consult(Consultation consultation) {
  allowance_ = consultation.allowance;
  rank_ = consultation.rank;
  agenda_.setLeads(std::move(consultation.leads));
}

void Solver::start() {
  const std::filesystem::path tool = findTool("allele-solve");
  if (tool.empty())
    throw std::runtime_error("allele-solve is not where `allele config libs` said");
  auto ends = os::Channel::makePair();
  process_ = os::Process::start({.arguments = {tool}, .inputDescriptor = ends.second.descriptor()});
  channel_ = std::move(ends.first);
  ends.second.close();
  channel_.send(solving::encode(describeSubject(program_)));
  overdueAt_ += kPatienceAtStart;
}

bool Solver::askNext() try {
  if (failures_ >= kMostFailures || advice_.cost >= allowance_ || !advice_.tests.empty())
    return false;
  query_ = agenda_.next(rank_);
  advice_.isExhausted = !query_;
  if (!query_)
    return false;
  askedAt_ = Clock::now();
  overdueAt_ =
      askedAt_ + (kPatience + kPatiencePerStep * query_->effort.solverSteps * query_->claims.size()) *
                     (countsTime_ ? 1 : kPatienceWithoutClock);
  if (!process_)
    start();
  channel_.send(solving::encode(*query_));
  return true;
} catch (const std::runtime_error &error) {
  std::cerr << "allele: warning: going on with no solver: " << error.what() << '\n';
  failures_ = kMostFailures;
  query_.reset();
  return false;
}

void Solver::take(const solving::Answer &answer) {
  const Clock::duration time = Clock::now() - askedAt_;
  timeSpent_ += time;
  advice_.cost += countsTime_ ? std::chrono::nanoseconds(time).count() : answer.cost;
  std::ranges::move(agenda_.take(answer), std::back_inserter(advice_.tests));
  query_.reset();
}

std::optional<Advice> Solver::poll() {
  if (query_) {
    if (const std::optional<std::string> message = channel_.tryReceive()) {
      take(solving::decode<solving::Answer>(*message));
    } else if (channel_.isEnded() || Clock::now() > overdueAt_) {
      const bool hasDied = channel_.isEnded();
      if (++failures_ == kMostFailures)
        std::cerr << "allele: warning: going on with no solver: allele-solve keeps "
                  << (hasDied ? "ending with " + process_->wait().describe() : "running out of time") << '\n';
      process_.reset();
      take({.results = std::vector<solving::Result>(query_->claims.size()), .cost = allowance_});
    } else {
      return std::nullopt;
    }
  }
  return askNext() ? std::nullopt : std::optional(conclude());
}

Advice Solver::abandon() {
  if (query_)
    timeSpent_ += Clock::now() - askedAt_;
  query_.reset();
  process_.reset();
  return conclude();
}

Advice Solver::conclude() {
  advice_.infeasible = agenda_.takeNews();
  advice_.isExhausted |= failures_ >= kMostFailures;
  return std::exchange(advice_, {});
}

sequence::Proofs Solver::proofs() const {
  sequence::Proofs proofs = agenda_.proofs();
  proofs.seconds = std::chrono::duration<double>(timeSpent_).count();
  return proofs;
}

} // namespace allele::app

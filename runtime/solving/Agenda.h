// Decides what to ask the solver next, and what its answers mean. Every claim gets a little effort before any
// gets much.
#pragma once

#include "runtime/sequence/Lead.h"
#include "runtime/sequence/Suite.h"
#include "runtime/solving/OpenTest.h"

#include <deque>
#include <functional>

namespace allele::solving {

class Agenda {
public:
  using IsCovered = std::function<bool(model::GoalId)>;

  Agenda(const model::Program &program, const contracts::Contracts &contracts, IsCovered isCovered);

  void setLeads(std::vector<sequence::Lead> leads);
  /// Nothing if no question is left that is as cheap as `rank`, which counts from 0.
  std::optional<Query> next(unsigned rank);
  /// Takes the answer to the latest query, and gives the tests to try.
  std::vector<sequence::Test> take(const Answer &answer);

  const sequence::Proofs &proofs() const { return proofs_; }
  /// Those proved infeasible since the last time of asking.
  std::vector<model::GoalId> takeNews() { return std::exchange(news_, {}); }

private:
  /// Something to prove, or to find a test for.
  struct Task {
    model::GoalId goal = model::kNo<model::GoalId>;
    std::optional<std::size_t> suspicion;
    /// One for each copy of the code, with the function to start from. A proof needs them all.
    std::vector<std::pair<Claim, std::uint32_t>> claims;
    unsigned delay = 0; // in ranks

    std::size_t provedCopies = 0;
    Result reason;
    std::size_t nextProof = 0;
    std::size_t nextReplay = 0;
    std::optional<std::size_t> lead;
    std::vector<model::CallableId> leadCalls;
    unsigned changesOfLead = 0;
    bool isSettled = false;

    /// A query about a mutant is about no more.
    bool standsAlone() const { return !claims.empty() && claims[0].first.mutant; }
  };

  void addGoals();
  void addSuspicion(std::size_t index);
  Task &taskOfCheck(model::SiteId site);
  Task &taskOfMutant(model::GoalId goal);
  void follow(Task &task, std::size_t lead);
  bool isOpen(const Task &task) const;
  unsigned delayOf(const Task &task, unsigned rank) const;
  bool isNeededVector(model::GoalId vector) const;
  Query askForProofs(const Task &first);
  sequence::Test partFor(const Task &task) const;
  Query askForTests(const Task &first);
  void takeProof(Task &task, const Result &result);
  void settle(Task &task);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  IsCovered isCovered_;
  std::deque<Task> tasks_;
  std::map<model::GoalId, Task *> ofGoals_;
  std::map<model::SiteId, Task *> ofChecks_;
  std::multimap<std::size_t, Task *> ofSuspicions_;
  std::multimap<model::GoalId, const model::McdcCondition *> conditions_;
  std::vector<sequence::Lead> leads_;
  std::vector<Task *> asked_; // parallel to the latest query's claims
  std::optional<OpenTest> openTest_;
  sequence::Proofs proofs_;
  std::vector<model::GoalId> news_;
};

} // namespace allele::solving

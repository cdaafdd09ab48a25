// What a supervisor and its workers say to each other. Both are the same program, so the format needs no
// version.
#pragma once

#include "gnn/graph/Matrix.h"
#include "runtime/contracts/Triage.h"
#include "runtime/sequence/Binder.h"
#include "runtime/sequence/Lead.h"
#include "runtime/sequence/Witness.h"

#include <atomic>
#include <optional>
#include <string>
#include <vector>

namespace allele::app {

/// An island's request for the solver's help.
struct Consultation {
  std::uint64_t allowance = 0; // in the units of Execution::cost
  unsigned rank = 0;           // of the costliest questions to ask
  std::vector<sequence::Lead> leads;
};

struct Advice {
  std::vector<sequence::Test> tests;
  std::vector<model::GoalId> infeasible;
  std::uint64_t cost = 0;
  bool isExhausted = false; // no question of that rank is left
};

/// From a searching worker, which then waits for a Reply.
struct Report {
  std::vector<sequence::Witness> witnesses;
  std::vector<contracts::Finding> findings;
  std::vector<contracts::Rule> rules;
  /// Set when it has stalled, and wants the encoder trained on these; and in its last report.
  std::optional<std::vector<model::Edge>> observations;
  bool isLast = false;
  std::vector<sequence::NearMiss> nearMisses; // in its last report
  std::vector<sequence::Witness> slotHolders; // as search::News
  std::optional<Consultation> consultation;
  std::vector<model::GoalId> solved; // as sequence::Proofs
};

struct Reply {
  /// What the other workers have found since the last reply.
  std::vector<sequence::Witness> witnesses;
  std::vector<contracts::Rule> rules;
  std::optional<graph::Matrix> embeddings;
  /// From other ranks, or holders of slots, and not yet judged here.
  std::vector<sequence::Test> migrants;
  /// All but its infeasible goals are only for the island that asked.
  Advice advice;
};

/// From the worker that finishes the suite.
struct Finished {
  std::vector<sequence::ObservedTest> tests;
  std::vector<std::optional<sequence::ObservedTest>> reproducers; // parallel to the findings
  std::vector<std::vector<sequence::Spectrum>> spectra;           // the same
  std::vector<sequence::NearMiss> nearMisses;
  /// Why each test of the earlier suite that is not among `tests` has failed, by name.
  std::map<std::string, std::string> failures;
  std::vector<sequence::Binding> bindings;
  std::vector<sequence::Machine> machines;
  std::vector<sequence::Problem> deviations;
};

/// From a process that was forked for one test. It holds what the Execution's spans would point at.
struct ForkedRun {
  sequence::Execution execution;
  std::vector<std::uint8_t> counters;
  std::vector<sequence::SiteDistance> distances;
  std::vector<sequence::Comparison> comparisons;
};

/// In memory that a worker shares with its supervisor, so that it outlives a crash.
struct alignas(64) Gauges {
  std::atomic<std::uint64_t> executions;
  std::atomic<std::size_t> currentItem;
  std::atomic<bool> mustStop;
  /// How the subject's static constructors failed, if they did.
  std::array<char, 256> startFailure;
};

template <class Message>
std::string encode(const Message &message);
template <class Message>
Message decode(const std::string &bytes);

} // namespace allele::app

// What the oracle hands to the writer: tests with what they were seen to do, and what went wrong.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Test.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace allele::sequence {

enum class ValueKind : std::uint8_t {
  Scalar,   // `bits`
  Null,     // a pointer
  NotNull,  // a pointer
  String,   // a pointer to char or unsigned char, or a char array, that holds `bytes` and a terminator
  Text,     // a Text object that holds `bytes`
  Elements, // an array of scalars of `type` that starts with `bytes`
  SameAs,   // a pointer to the object of the node `other`
};

/// One fact that held after a call, in every replay.
struct Observation {
  /// The call itself, for its result; or a node that it was given and changed; or an earlier call's object.
  NodeId subject = model::kNo<NodeId>;
  /// What follows the subject's object to name the value: "", ".year", "[2].size". An array needs an index.
  std::string path;
  ValueKind kind = ValueKind::Scalar;
  model::TypeId type = model::kNo<model::TypeId>;
  bool isBitField = false;
  Bits bits = 0;
  std::string bytes;
  NodeId other = model::kNo<NodeId>;

  bool operator==(const Observation &) const = default;
};

struct CallRecord {
  NodeId call = model::kNo<NodeId>;
  bool threw = false;
  /// The exception's type, if a test can name it.
  std::string exception;
  /// The call ended the process, with this status. It is the last.
  std::optional<int> exitStatus;
  std::vector<Observation> observations;

  bool operator==(const CallRecord &) const = default;
};

/// How a reproducer shows that an object has left its intended machine.
struct StateCheck {
  struct Bits {
    std::uint64_t bitOffset = 0;
    std::uint32_t bitWidth = 0;
    std::uint32_t value = 0;
  };

  NodeId object = model::kNo<NodeId>;
  std::vector<Bits> state;
  bool isForbidden = false; // or else required
  std::string description;
};

/// A test ready to be written. Objects that calls return by value are destroyed in reverse order at its end.
struct ObservedTest {
  /// Normalised. It ends with the calls that inspect the state, then those that release what it owns.
  Test test;
  std::vector<CallRecord> calls; // parallel to test.steps
  /// The call that the test is about, and the goals for which it is in the suite, the most telling first.
  NodeId focus = model::kNo<NodeId>;
  std::vector<model::GoalId> purpose;
  std::vector<model::GoalId> covered;
  /// It changes globals, or touches files, streams or the process: it needs a process and a folder of its
  /// own.
  bool needsIsolation = false;
  /// All that it printed to standard output, if that is short and stable.
  std::optional<std::string> output;
  /// Once a suite has had it: "Suite.Name", and its file there. It keeps both.
  std::string name;
  std::string file;
  std::optional<StateCheck> check; // after a reproducer's last call
};

/// By GoalId.
std::vector<bool> coveredBy(const model::Program &program, std::span<const ObservedTest> tests);

/// The test that came closest to an open side of a site.
struct NearMiss {
  model::SiteId site = model::kNo<model::SiteId>;
  std::vector<std::int64_t> cases; // the open ones of a switch
  std::uint64_t distance = 0;
  std::vector<std::string> operands; // as it was evaluated, where those are known
  ObservedTest closest;              // its calls have no observations
};

/// A test of the earlier suite that no longer holds.
struct Change {
  std::string test;
  std::string file;
  /// Why it has left the suite. Empty if it stays, with other assertions.
  std::string removal;
  // The lines that differ.
  std::vector<std::string> before;
  std::vector<std::string> after;
};

struct RankedVariable {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::vector<std::string> setters;
  float share = 0; // over all conditions; 0 unless it is among the first
};

/// What one run covered.
struct Spectrum {
  std::vector<model::GoalId> covered;
  bool fails = false;
};

struct Problem {
  std::string kind; // "heap-buffer-overflow", "signed-overflow", "leak"
  std::string file;
  std::uint32_t line = 0;
  std::string function;
  /// Why it is probably misuse: the rule that the calls broke. Empty for a fault.
  std::string rule;
  /// Its calls have no observations. The last one fails, unless the problem is a leak.
  ObservedTest reproducer;
  /// Places among the program's suspicions.
  std::vector<std::size_t> confirms = {};
  std::vector<Spectrum> spectra = {}; // of tests like the reproducer
};

/// What the solver has settled, each with the reason.
struct Proofs {
  std::map<model::GoalId, std::string> infeasible; // for a mutant, that means equivalent
  std::map<std::size_t, std::string> refuted;      // by place among the program's suspicions
  std::uint64_t queries = 0;
  std::uint64_t counterexamples = 0;
  double seconds = 0;
  /// The goals that a counterexample was the first to cover.
  std::vector<model::GoalId> solved;
};

/// The state machine of a class: what tests have shown of it, and what is intended.
struct Machine {
  struct Transition {
    std::string from; // empty where the object is made
    std::string call;
    std::string to;
    model::GoalId goal = model::kNo<model::GoalId>;
    bool isExtra = false; // the intended machine lacks it
  };

  std::string name;
  std::string file;
  std::uint32_t line = 0;
  bool isCutShort = false; // its slots have run out
  std::vector<Transition> transitions;
  std::vector<std::string> unusedValues; // the enumerators that none of its states has
};

struct Suite {
  std::vector<ObservedTest> tests;
  std::vector<Problem> faults;
  std::vector<Problem> misuses;
  std::vector<Change> changes;
  std::vector<NearMiss> nearMisses;
  std::vector<Machine> machines;
  Proofs proofs;
  std::vector<RankedVariable> variables;
  /// For conditions with an open side: places in `variables`, each with its share.
  std::map<model::VertexId, std::vector<std::pair<std::uint32_t, float>>> causes;

  std::uint64_t executions = 0;
  double searchSeconds = 0;
  std::uint64_t seed = 0;
  /// Branch outcomes covered so far, against the search's seconds and executions.
  struct Progress {
    double seconds = 0;
    std::uint64_t executions = 0;
    std::uint32_t branches = 0;
    std::uint32_t inSources = 0; // those of them that are not in a header
  };
  std::vector<Progress> progress;
};

} // namespace allele::sequence

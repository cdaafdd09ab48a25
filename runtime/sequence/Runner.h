// How the search, the contracts and the oracle reach execution. Their own tests give them a fake.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Suite.h"
#include "runtime/sequence/Test.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace allele::sequence {

enum class Verdict : std::uint8_t {
  Passed, // exceptions and a call of exit() included
  Unruly, // too slow, too big, too deep, or out of bounds of its folder: no test, and no fault
  Failed,
};

struct Failure {
  model::FailureClass group = model::FailureClass::Other;
  std::string_view kind;
  AlleleCheck check = AlleleCheckOther; // if it is one that failed
  /// Code addresses, innermost first, up to the first zero. A leak's is where the block was allocated.
  std::array<std::uint32_t, 8> stack = {};
  NodeId call = model::kNo<NodeId>; // unset in a destructor, and for a leak
  /// The test's own variable that the bad access or release was in or next to.
  NodeId variable = model::kNo<NodeId>;
  std::int64_t offset = 0;
  bool isWrite = false;
};

/// The distance by which a watched site came closest to going the other way.
struct SiteDistance {
  model::SiteId site = model::kNo<model::SiteId>;
  std::uint64_t distance = 0;
};

/// How near a watched mutant came to differing from the original: 0 if it did.
struct Infection {
  model::GoalId mutant = model::kNo<model::GoalId>;
  std::uint64_t distance = 0;
};

enum class ComparisonKind : std::uint8_t { Integer, Floating, Switch, Bytes, Substring };

struct Comparison {
  static constexpr std::size_t kMostBytes = 32;

  model::SiteId site = model::kNo<model::SiteId>; // unset for Bytes and Substring
  ComparisonKind kind = ComparisonKind::Integer;
  std::uint8_t lhsSize = 0;
  std::uint8_t rhsSize = 0;
  /// Numbers lie in the first word; doubles as their bits. A Switch has no right operand.
  std::array<std::uint64_t, kMostBytes / 8> lhs = {};
  std::array<std::uint64_t, kMostBytes / 8> rhs = {};

  std::string_view lhsBytes() const { return {reinterpret_cast<const char *>(lhs.data()), lhsSize}; }
  std::string_view rhsBytes() const { return {reinterpret_cast<const char *>(rhs.data()), rhsSize}; }
};

struct Effects {
  bool needsIsolation = false; // complete only after an audit
  bool usedChance = false;
  bool readStdin = false;
  bool usedFiles = false;
  bool allocated = false; // through malloc and its kin
  bool startedThread = false;
};

/// Valid until the next run.
struct Execution {
  Verdict verdict = Verdict::Passed;
  Failure failure; // of an unruly run, only the call
  Effects effects;
  /// A repeatable stand-in for time: very roughly nanoseconds.
  std::uint64_t cost = 0;
  std::span<const std::uint8_t> counters; // by CounterId
  std::span<const SiteDistance> distances;
  std::span<const Infection> infections; // of those that it reached
  /// The calls that were made, in order. A call is skipped if an operand is null, released or moved from.
  std::vector<NodeId> calls;
  /// It showed a goal that has no slot yet, and how far it came along the path that is aimed at. See
  /// Binder.h.
  bool hasNews = false;
  std::uint32_t pathProgress = 0;

  // All but quick runs.
  std::vector<std::string> paths; // the relative ones that reached the kernel

  // Traces only.
  std::span<const Comparison> comparisons; // the latest, in order

  // Audits only.
  std::size_t leakedBlocks = 0;
  std::vector<NodeId> leakHolders; // the objects that are leaked blocks, or point at some

  // Observations only.
  std::vector<CallRecord> records;               // parallel to `calls`
  std::vector<bool> usedChance;                  // parallel to `calls`
  model::Table<model::GoalId, NodeId> firstCall; // that covered each goal
  std::optional<std::string> output;
  std::vector<std::string> produced; // what the subject wrote into the test's byte arrays
};

enum class Depth : std::uint8_t {
  Quick,
  Trace,   // watches every site, and records comparisons
  Audit,   // finds leaks, which are then Failed, and changes to globals
  Observe, // an audit that records what each call did
};

/// How closely to follow a site's distance in Quick runs.
enum class Watch : std::uint8_t { Off, Briefly, Fully };

class Binder;

class Runner {
public:
  virtual ~Runner() = default;

  /// Runs the test from the subject's initial state. Each variation is another world of addresses,
  /// uninitialised bytes, clocks and random numbers.
  virtual const Execution &run(const Test &test, Depth depth = Depth::Quick, std::uint32_t variation = 0) = 0;
  /// For a switch, `cases` are the values to measure the distance to.
  virtual void watch(model::SiteId site, Watch watch, std::span<const std::int64_t> cases = {}) = 0;

  /// Until the next call, runs have these mutants on, or only watch them. Their functions count nothing then.
  virtual void mutate(std::span<const model::GoalId> /*mutants*/, AlleleSwitch /*position*/) {}
  /// Quick runs and traces that would cost more than about this end as unruly. There is always some limit.
  virtual void limitCost(std::uint64_t cost) = 0;

  /// Null unless some criterion needs one.
  virtual Binder *binder() { return nullptr; }
  /// Runs the test until it has no more news, and binds each.
  const Execution &runAndBind(const Test &test);

  /// Of all runs so far.
  virtual std::uint64_t executions() const = 0;
  virtual std::uint64_t totalCost() const = 0;
};

/// In ascending order.
std::vector<model::GoalId> coveredGoals(const model::Program &program, const Execution &execution);
bool covers(const model::Program &program, const Execution &execution, model::GoalId goal);

} // namespace allele::sequence

// What the supervisor asks of allele-solve, and what it hears back. Both come from one build, so the format
// needs no version.
#pragma once

#include "runtime/abi/Abi.h"
#include "runtime/model/Suspicion.h"

#include <optional>

namespace allele::solving {

/// The first message.
struct Subject {
  struct Unit {
    std::string bitcode;
    // Parallel to its table of functions.
    std::vector<std::uint32_t> firstCounters;
    std::vector<std::uint32_t> firstSwitches;
  };
  std::vector<Unit> units;
  /// Some claims are about uninitialised reads, which takes more work on every function.
  bool tracksReads = false;
};

/// A test, reduced to memory and calls. Each step but a Store, a Copy and a Call gives an address, which
/// later steps name by that step's place.
struct Script {
  enum class Action : std::uint8_t {
    Null,
    Object, // a new one that holds `bytes`
    Offset, // `from`, moved by `offset`
    Load,   // the pointer at `from`
    Store,  // `from` itself, at `to`
    Copy,   // `offset` bytes, from `from` to `to`
    Call,   // a thunk, with its arguments at `from` and its result at `to`
  };
  struct Step {
    Action action = Action::Null;
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint64_t offset = 0;
    std::uint32_t unit = 0;
    std::uint32_t thunk = 0;
    std::string bytes;
  };
  /// A number in an Object that the solver may change.
  struct Input {
    std::uint32_t object = 0;
    std::uint32_t offset = 0;
    std::uint8_t size = 0; // 8 at most
    bool isSigned = false;
    std::optional<std::int64_t> least;
    std::optional<std::int64_t> most;
  };
  std::vector<Step> steps;
  std::vector<Input> inputs;
};

/// A trap property: "this never happens".
struct Claim {
  /// The counter that never counts; with a `failure`, any counter of the function that holds the line.
  std::uint32_t counter = 0;
  /// If set, it is the line that never fails in this way.
  std::optional<model::FailureClass> failure;
  AlleleCheck check = AlleleCheckOther; // as a Suspicion's
  /// For a leak, the lines where the block may have been allocated.
  std::vector<std::uint32_t> lines;
  /// If set, the claim is that the mutant with this switch changes nothing; `counter` is then its function's
  /// entry, and the query has no other claim.
  std::optional<std::uint32_t> mutant = std::nullopt;
};

/// None of these is a time, so an answer repeats.
struct Effort {
  std::uint32_t unrolling = 0;    // turns of a loop whose end depends on the inputs
  std::uint32_t callDepth = 0;    // calls inside calls that are followed
  std::uint32_t instructions = 0; // in all
  /// Of the formula, a proof takes this much exactly, from the claim outwards: an addition of integers is 1,
  /// and one of floating-point numbers is 100. The rest may be anything.
  std::uint32_t formulaSize = 0;
  std::uint32_t solverSteps = 0; // for each claim
  /// If not 0, a replay changes one input alone: of those that the claim depends on, the nth from the last.
  std::uint32_t onlyInput = 0;
};

/// With a script, it seeks inputs for that test that break the claims. Without, it tries to prove them for
/// every call of one function, with any arguments and from any state.
struct Query {
  std::vector<Claim> claims;
  std::optional<Script> script;
  std::uint32_t root = 0; // any counter of that function
  Effort effort;
};

enum class Verdict : std::uint8_t {
  Proved,
  Broken,      // by `inputs`
  Undecided,   // more effort of any kind would change nothing
  Approximate, // deeper loops or calls might decide it
  TooHard,     // more steps might
};

enum class Method : std::uint8_t {
  NoPath,
  Ranges,
  Solver,
  Effects, // a mutant may differ where it stands, but nothing comes of that
};

struct Result {
  Verdict verdict = Verdict::Undecided;
  Method method = Method::Solver;
  /// The lines of the root function whose conditions a proof rests on.
  std::vector<std::uint32_t> lines;
  std::vector<std::uint64_t> inputs; // parallel to the script's
};

struct Answer {
  std::vector<Result> results; // parallel to the claims
  std::uint64_t cost = 0;      // in the units of Execution::cost
};

template <class Message>
std::string encode(const Message &message);
template <class Message>
Message decode(const std::string &bytes);

} // namespace allele::solving

// What the probes of one translation unit mean: the pass's view. Paths are absolute and normalised.
#pragma once

#include "runtime/abi/Abi.h"
#include "runtime/model/Graph.h"
#include "runtime/model/Mutant.h"
#include "runtime/options/Choices.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace allele::model {

/// What an Outcome's counter counts.
enum class OutcomeKind : std::uint8_t {
  Entry,  // calls of the function; always outcome 0
  Branch, // one side of a branch region of llvm-cov's. A side that llvm-cov calls folded has no outcome.
  Vector, // one MC/DC test vector of a Decision
  Flag,   // one side of a comparison whose result is kept as a value; guides the search, and is not reported
  Block,  // runs of code that no branch alone leads to: a handler, a label, what follows a switch or a try
  Probe,  // a place that a criterion needs to know, and no goal
  // The goals that lie beyond branches.
  Pair,       // a definition reaches a use
  Path,       // one of a function's basis paths
  Transition, // a call takes an object from one state to another
  Object,     // a method or a call meets an object of some class
  Mutant,     // an assertion fails if the mutant is on. It has no counter.
};

struct Outcome {
  OutcomeKind kind = OutcomeKind::Entry;
  /// Branch and Block: with the function's file, line and column, and `side`, names the outcome in every copy
  /// and instantiation of the function. It is the region's file (expansion) number and its four coordinates.
  /// Path, Transition and Object: a few words for the name of a test.
  std::string region;
  bool side = true;
  /// In the function's own file. Inside a macro, it is the line that uses the macro.
  std::uint32_t line = 0;
  /// The condition's source text on one line, shortened past 100 bytes. A case's is "case 'K'" or "default",
  /// and a handler's is "catch".
  std::string text;
  std::optional<std::uint32_t> site;     // the comparison whose distance leads here
  std::optional<std::int64_t> caseValue; // a switch's case, as __allele_switch would receive it
  /// The Branch outcomes that it is directly control dependent on, a handler, or the Entry. Any one of them
  /// leads here.
  std::vector<std::uint32_t> parents;
  /// Which of its function's Condition vertices decides it; a Vector's is the last that it evaluates.
  std::optional<std::uint32_t> condition;
  /// Pair: what the pairs of one definition share, and the outcomes that lead to that definition.
  std::string definition;
  std::vector<std::uint32_t> origins;
  /// Every path to it ends before it, as in `do { return; } while (0)`, so nothing counts it.
  bool isCutOff = false;
  /// Whether its counter counts every run of it. Only then does a proof about the counter say anything.
  bool isCounted = false;
};

/// The text of a Pair. `file` is the definition's, or empty if it is the use's. A parameter has column 0.
std::string describePair(const std::string &name, const std::string &file, std::uint32_t line,
                         std::uint32_t column, std::uint32_t useLine, std::uint32_t useColumn);

/// Which hook of Abi.h a site calls.
enum class SiteKind : std::uint8_t { Signed, Unsigned, Floating, Carried, Switch };

struct Site {
  SiteKind kind = SiteKind::Signed;
  std::uint8_t width = 0; // of the operands in bytes, before integer promotion
  bool isEquality = false;
  /// Set for a safety check, which has no counters. Its operands are equal at the edge of failure.
  std::optional<AlleleCheck> check;
  std::uint32_t line = 0;
};

/// A boolean expression of several conditions, as llvm-cov's MC/DC sees it.
struct Decision {
  struct Vector {
    std::uint32_t outcome = 0;
    std::string values; // per condition: 'T', 'F', or '-' where short-circuited
    bool result = false;
    bool isPossible = true; // false if a constant condition would have to take its other value
  };
  struct Condition {
    std::string text;
    bool isConstant = false;
  };

  std::string region; // like Outcome::region
  std::uint32_t line = 0;
  std::vector<Condition> conditions;
  std::vector<Vector> vectors;
  bool lacksVectors = false; // it has more than were given counters
};

/// A load or a store of a variable that other functions may reach.
struct VariableAccess {
  std::uint32_t outcome = 0; // a Probe
  std::string variable;      // the same in every unit
  std::uint32_t column = 0;
  bool isDefinition = false;
  /// A store that may last until a call or a return, or a load that may see one from there.
  bool isOpen = false;
  /// The loads that a store can reach in its own function, as places among its accesses.
  std::vector<std::uint32_t> feeds;
};

/// A virtual call: its Probe, and the key of the class that it is made through.
struct Dispatch {
  std::uint32_t outcome = 0;
  std::string declared;
};

/// A line that llvm-cov counts. It has run if any of these outcomes has.
struct Line {
  std::uint32_t number = 0;
  std::vector<std::uint32_t> outcomes;
};

/// An edge of the control-flow graph, whose nodes are the conditions, the entry and the exit. It starts at
/// its outcome's condition, or at the entry if that is the Entry or a handler.
struct Arc {
  std::uint32_t outcome = 0;
  std::optional<std::uint32_t> to; // as Outcome::condition; nothing for the exit

  auto operator<=>(const Arc &) const = default;
};

/// A function of the subject's that llvm-cov would report on.
struct Function {
  /// The linker's name; with internal linkage, and for `main`, followed by '@' and the unit's source.
  std::string key;
  std::string name; // qualified, without parameters
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t lastLine = 0;
  /// False if the compiler emitted no code for it: its outcomes count in totals, but have no counters.
  bool isEmitted = true;
  std::vector<Outcome> outcomes; // one counter each, in order
  std::vector<Site> sites;       // one watch byte each, in order
  std::vector<Decision> decisions;
  std::vector<Line> lines;
  std::vector<Arc> arcs;
  std::vector<VariableAccess> accesses;
  std::vector<Dispatch> dispatches;
  std::vector<Mutant> mutants;

  // Seeds for the search: what it compares with, and the literals and constant tables that it uses.
  std::vector<std::int64_t> integers;
  std::vector<double> reals;
  std::vector<std::string> strings;
};

/// The linker's name for it.
std::string symbolOf(const Function &function);
/// In a trace, its outcomes have the ids from this one on.
std::uint64_t firstIdOf(const Function &function);

/// A function or variable that the unit uses and does not define, other than the C and C++ runtimes'.
struct Import {
  std::string symbol;
  std::string name;
};

struct StateField {
  std::string name;
  std::uint64_t bitOffset = 0;
  std::uint32_t bitWidth = 0;
  bool isFlag = false;
  std::vector<std::pair<std::uint32_t, std::string>> values; // an enum's
};

/// A record of the subject's that has a state, or methods that are virtual or inherited.
struct Class {
  std::string key;
  std::string name; // qualified
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t size = 0;
  std::vector<StateField> stateFields;
  bool isConcrete = true;
  bool isPolymorphic = false;
  std::vector<std::string> bases;   // the keys of all of them
  std::vector<std::string> methods; // the symbols of the virtual and inherited ones that run on it
};

struct VirtualCall {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string receiver; // a Class's key
  std::string method;
};

struct Code {
  std::vector<Function> functions;
  std::vector<Import> imports;
  Graph graph;
  std::vector<Class> classes;
  std::vector<VirtualCall> virtualCalls; // only on the way from the front end to the pass
  options::Criteria probed;              // those of kProbedCriteria that it has probes for
};

std::string encode(const Code &code);
Code decodeCode(std::string_view bytes);

} // namespace allele::model

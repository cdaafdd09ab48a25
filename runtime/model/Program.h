// The whole subject: the models of all its units, linked. It knows no addresses.
#pragma once

#include "runtime/model/Code.h"
#include "runtime/model/Interface.h"
#include "runtime/model/Suspicion.h"

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace allele::model {

enum class FunctionId : std::uint32_t {};
enum class GoalId : std::uint32_t {};
/// The offset of a byte in the counters section.
enum class CounterId : std::uint32_t {};
/// The offset of a byte in the watch section.
enum class SiteId : std::uint32_t {};
/// The offset of a byte in the mutants section.
enum class SwitchId : std::uint32_t {};

/// An Outcome as the source has it: copies and instantiations of a function share their goals.
struct Goal {
  OutcomeKind kind = OutcomeKind::Entry; // Flag, whatever its outcome's, in code that is not under test
  FunctionId function = kNo<FunctionId>; // the first copy
  std::uint32_t outcome = 0;             // in that copy
  std::vector<CounterId> counters;       // empty if no copy was emitted
  std::vector<SiteId> sites;
  std::vector<GoalId> parents;
  VertexId vertex = kNo<VertexId>; // its Condition, or else its Method
  /// Beyond branches: a test must take one of these before one of the parents.
  std::vector<GoalId> origins;
  bool isSlot = false;        // see sequence/Binder.h
  bool isDerived = false;     // a monitor counts it, and its outcome is among the program's derived ones
  bool isCombination = false; // a Vector that the `conditions` criterion counts
};

struct LinkedFunction : Function {
  std::vector<GoalId> goals; // parallel to `outcomes`
  VertexId vertex = kNo<VertexId>;
  bool isUnderTest = true;
  bool isSought = true; // false if the search is only for other functions
};

/// A Line of code under test, in all copies of the innermost function that holds it.
struct LinkedLine {
  FunctionId function = kNo<FunctionId>;
  std::uint32_t number = 0;
  std::vector<GoalId> goals;
};

struct LinkedSite : Site {
  FunctionId function = kNo<FunctionId>; // unset for padding between functions
  std::vector<GoalId> goals;
};

/// A condition of a Decision, with the pairs of Vector goals that show its independent effect.
struct McdcCondition {
  FunctionId function = kNo<FunctionId>;
  std::uint32_t decision = 0;
  std::uint32_t condition = 0;
  std::vector<std::pair<GoalId, GoalId>> pairs;
};

/// A Mutant of code under test, in all copies of its function.
struct LinkedMutant : Mutant {
  struct Copy {
    SwitchId function = kNo<SwitchId>;
    SwitchId own = kNo<SwitchId>;
    CounterId entry = kNo<CounterId>;
  };
  GoalId goal = kNo<GoalId>;
  std::vector<Copy> copies;
  SiteId comparison = kNo<SiteId>; // in its first copy
};

/// How a test can get at a callable, or at the inside of a type.
enum class Access : std::uint8_t {
  Header,   // part of the API, through a public header
  Source,   // part of the API of a source that has no header: the test includes that source
  Internal, // not part of the API: the test includes a source that sees it
  None,     // not at all
};

struct LinkedCallable : Callable {
  Access access = Access::None;
  std::string header;                    // the public header to include, for Access::Header; may be empty
  FunctionId function = kNo<FunctionId>; // what it runs, if that has probes
  CallableId local = kNo<CallableId>;    // its index among its unit's thunks
  bool isUnderTest = true;               // if not, tests call it only to set the scene
};

struct LinkedType : Type {
  Access access = Access::Header;
  std::string header;
};

struct LinkedClass : Class {
  std::vector<TypeId> types; // none if tests cannot hold one
  bool isUnderTest = true;
};

/// What a criterion leaves out for its size.
struct Oversized {
  options::Criterion criterion = options::Criterion::Conditions;
  std::string file;
  std::uint32_t line = 0;
  std::string text;
};

struct Program {
  options::Criteria criteria = options::kUsualCriteria;
  Table<UnitId, Unit> units;
  Table<TypeId, LinkedType> types;
  Table<CallableId, LinkedCallable> callables;
  std::vector<Helper> helpers;
  std::vector<Skipped> skipped;
  /// What the subject uses and nothing defines. A Helper with the same symbol is its stub.
  std::vector<Import> undefined;

  Table<FunctionId, LinkedFunction> functions;
  Table<GoalId, Goal> goals;
  Table<CounterId, GoalId> goalOfCounter; // unset for padding
  Table<SiteId, LinkedSite> sites;
  std::vector<McdcCondition> conditions;
  std::vector<LinkedMutant> mutants; // their goals follow each other
  std::vector<LinkedLine> lines;     // by file and number
  Graph graph;
  std::vector<LinkedClass> classes;
  std::vector<Outcome> derivedOutcomes;
  std::vector<Oversized> oversized;
  std::vector<Suspicion> suspicions;

  const Outcome &outcomeOf(GoalId id) const {
    const Goal &goal = goals[id];
    return (goal.isDerived ? derivedOutcomes : functions[goal.function].outcomes)[goal.outcome];
  }
  /// Which of the criteria beyond branches, MC/DC and lines counts the goal, if that one is on.
  std::optional<options::Criterion> criterionOf(GoalId id) const;
  const LinkedMutant &mutantOf(GoalId id) const {
    return mutants[indexOf(id) - indexOf(mutants.front().goal)];
  }
  /// Null if llvm-cov does not count the line, or it is not under test.
  const LinkedLine *lineAt(const SourceLine &place) const;
  /// The copy that stands for all of them in reports.
  FunctionId firstCopyOf(FunctionId function) const { return goals[functions[function].goals[0]].function; }
  /// Whether a test that includes `unit`'s source sees what `file` declares.
  bool sees(UnitId unit, const std::string &file) const;
  /// Where `base` lies inside `derived`: 0 if they are the same type, nothing if they are unrelated.
  std::optional<std::uint64_t> baseOffset(TypeId derived, TypeId base) const;
};

constexpr bool isScalar(TypeKind kind) {
  return kind == TypeKind::Bool || kind == TypeKind::Integer || kind == TypeKind::Floating ||
         kind == TypeKind::Enum;
}

/// Whether a qualified name lies in a namespace that, by custom, is no part of any interface.
bool isImplementationDetail(std::string_view name);

/// What follows the last "::".
std::string bareNameOf(const std::string &name);

/// Whether the subject declares it, as opposed to the plugin making it up.
constexpr bool isSubjects(CallableKind kind) {
  return kind <= CallableKind::Main;
}

} // namespace allele::model

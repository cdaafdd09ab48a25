#include "runtime/contracts/Triage.h"

#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Minimizer.h"
#include "runtime/sequence/Values.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace allele::contracts {
namespace {

using model::FailureClass;
using model::isSet;
using sequence::Failure;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;
using sequence::Verdict;

constexpr std::size_t kMinimizingTrials = 400;
/// Enough to see through a library function or two to the subject's line.
constexpr std::size_t kFramesCompared = 3;
/// Well past any 32-bit value.
constexpr long double kAstronomical = 0x1p36L;

constexpr std::string_view kRangeRule = "a number that the code never checks must be in range";
constexpr std::string_view kPreconditionRule =
    "a function that checks nothing leaves its preconditions to its caller";

bool isSamePlace(const Failure &first, const Failure &second) {
  return first.kind == second.kind && first.stack[0] == second.stack[0];
}

std::uint64_t placeKey(const Test &test, const Failure &failure) {
  constexpr std::uint64_t kPrime = 0x100000001b3;
  auto key = static_cast<std::uint64_t>(failure.group);
  for (std::size_t frame = 0; frame < kFramesCompared; ++frame)
    key = key * kPrime + failure.stack[frame];
  // Each entry point has its own rules to learn.
  return isSet(failure.call) ? key * kPrime + model::indexOf(test[failure.call].callable) : key;
}

} // namespace

bool yieldsToAnalyser(std::string_view rule, bool expectsNull) {
  return rule == kRangeRule || rule == kPreconditionRule || (expectsNull && rule == kNullRule);
}

Triage::Triage(const model::Program &program, Contracts &contracts, Cleanup &cleanup,
               sequence::Runner &runner)
    : program_(program), contracts_(contracts), cleanup_(cleanup), runner_(runner) {}

std::optional<Finding> Triage::examine(const Test &test, const Failure &seen) {
  Place &place = places_[placeKey(test, seen)];
  if (place.isFault)
    return std::nullopt;
  // Misuse may hide a fault at the same place, so look again, ever more seldom.
  ++place.sightings;
  if (!std::has_single_bit(place.sightings) || std::countr_zero(place.sightings) % 2 != 0) {
    constexpr std::uint64_t kAlwaysChecked = 256;
    const bool isChecked = place.sightings < kAlwaysChecked || place.sightings % 16 == 0;
    if (!isChecked || !findBrokenRule(program_, contracts_, normalized(test), seen).empty() ||
        !std::has_single_bit(++place.innocentSightings))
      return std::nullopt;
  }

  Failure like = seen;
  const Test near = bringNear(test, like);
  if (!reproduce(near, like))
    return std::nullopt;
  sequence::Minimizer minimizer(
      program_, near,
      [&](Test &candidate) {
        contracts_.enforce(candidate);
        return reproduce(candidate, like).has_value();
      },
      kMinimizingTrials);
  minimizer.minimize();

  const Completion completion = cleanup_.complete(initializedIfAlike(minimizer.result(), like));
  if (completion.verdict != Verdict::Failed || !isSamePlace(completion.failure, like))
    return std::nullopt;
  Finding finding{.kind = std::string(like.kind),
                  .group = like.group,
                  .check = like.check,
                  .stack = completion.failure.stack,
                  .rule = completion.stillHoldsLeaks ? "no call was found that releases the result"
                                                     : blame(completion.test, completion.failure),
                  .test = completion.test};
  place.isFault = finding.rule.empty();
  const bool yields = !program_.suspicions.empty() && yieldsToAnalyser(finding.rule, true);
  if (std::exchange(yields ? place.isReportedAsYielding : place.isReported, true) && !place.isFault)
    return std::nullopt;
  return finding;
}

std::optional<Failure> Triage::reproduce(const Test &test, const Failure &like) {
  const auto ifAlike = [&](const auto &outcome) {
    const bool isAlike = outcome.verdict == Verdict::Failed && isSamePlace(outcome.failure, like);
    return isAlike ? std::optional(outcome.failure) : std::nullopt;
  };
  return like.group == FailureClass::Leak ? ifAlike(cleanup_.complete(test)) : ifAlike(runner_.run(test));
}

/// If the library has an initialiser, only a failure that comes after it can be a fault.
Test Triage::initializedIfAlike(const Test &test, const Failure &like) {
  for (const model::CallableId id : program_.callables.ids()) {
    if (!isGlobalInitializer(program_.callables[id]) || !sequence::isVisible(program_, test.home, id))
      continue;
    if (std::ranges::count(test.nodes, id, &sequence::Node::callable) != 0)
      break;
    Test initialized = test;
    initialized.steps.insert(initialized.steps.begin(), addCall(program_, initialized, id, {}));
    if (reproduce(initialized, like))
      return initialized;
  }
  return test;
}

/// An access far past one of the test's arrays does not say which, but the same with a smaller number does.
Test Triage::bringNear(const Test &test, Failure &failure) {
  if (isSet(failure.variable) || (failure.kind != "heap-buffer-overflow" && failure.kind != "wild-pointer"))
    return test;
  for (const NodeId id : test.nodes.ids()) {
    const model::Type &type = program_.types[test[id].type];
    if (test[id].kind != NodeKind::Scalar || type.kind != model::TypeKind::Integer)
      continue;
    for (Test trial = test; trial[id].bits > 1;) {
      trial[id].bits = sequence::fromInteger(type, sequence::toInteger(type, trial[id].bits) / 4);
      const sequence::Execution &execution = runner_.run(trial);
      if (execution.verdict != Verdict::Failed || execution.failure.call != failure.call)
        break;
      if (execution.failure.group == FailureClass::Bounds && isSet(execution.failure.variable)) {
        failure = execution.failure;
        return trial;
      }
    }
  }
  return test;
}

std::string Triage::blame(const Test &test, const Failure &failure) {
  if (failure.group == FailureClass::Null)
    learnNonNull(test, failure);
  if (failure.group == FailureClass::Bounds && isSet(failure.variable))
    if (std::optional<std::string> rule = explainOverrun(program_, contracts_, runner_, test, failure))
      return *rule;
  if (const std::string_view rule = findBrokenRule(program_, contracts_, test, failure); !rule.empty())
    return std::string(rule);
  const bool isAboutRange = failure.group == FailureClass::Bounds || failure.group == FailureClass::Other ||
                            failure.group == FailureClass::Lifetime || failure.kind == "signed-overflow" ||
                            failure.kind == "invalid-shift" || failure.kind == "float-cast-overflow";
  if (isAboutRange && hasUncheckedNumber(test))
    return std::string(kRangeRule);
  if (failure.group != FailureClass::Arithmetic && failure.group != FailureClass::Lifetime &&
      isSet(failure.call) && checksNothing(test, failure.call))
    return std::string(kPreconditionRule);
  return {};
}

void Triage::learnNonNull(const Test &test, const Failure &failure) {
  if (!isSet(failure.call) || std::ranges::count(test.nodes, NodeKind::Null, &sequence::Node::kind) != 1)
    return;
  const std::span<const NodeId> operands = test.operands(failure.call);
  for (std::uint32_t index = 0; index < operands.size(); ++index)
    if (test[operands[index]].kind == NodeKind::Null)
      contracts_.add({.kind = RuleKind::NonNull,
                      .origin = Origin::Trial,
                      .callable = test[failure.call].callable,
                      .operand = index});
}

/// Whether the failure needs a number that has no bearing on any of the subject's own comparisons; or an
/// astronomical one, where the subject compares it with nothing of that order.
bool Triage::hasUncheckedNumber(const Test &test) {
  using Seen = std::tuple<model::SiteId, std::uint64_t, std::uint64_t>;
  const auto comparisonsOf = [&](const Test &trial) {
    std::vector<Seen> seen;
    for (const sequence::Comparison &comparison : runner_.run(trial, sequence::Depth::Trace).comparisons)
      if (isSet(comparison.site) && !program_.sites[comparison.site].check)
        seen.emplace_back(comparison.site, comparison.lhs[0], comparison.rhs[0]);
    return seen;
  };
  const std::vector<Seen> original = comparisonsOf(test);
  const bool guardsLimits = std::ranges::any_of(original, [&](const Seen &seen) {
    const auto isLarge = [&](std::uint64_t bits) {
      const bool isReal = program_.sites[std::get<0>(seen)].kind == model::SiteKind::Floating;
      return !(std::abs(isReal ? std::bit_cast<double>(bits)
                               : static_cast<double>(static_cast<std::int64_t>(bits))) < INT32_MAX);
    };
    return isLarge(std::get<1>(seen)) && isLarge(std::get<2>(seen));
  });
  return std::ranges::any_of(test.nodes.ids(), [&](NodeId id) {
    const sequence::Node &node = test[id];
    const model::Type &type = program_.types[node.type];
    const bool isOne =
        node.kind == NodeKind::Scalar || (node.kind == NodeKind::Buffer && node.size == type.size);
    const bool isReal = type.kind == model::TypeKind::Floating;
    if (!isOne || node.isLength || type.size < 2 || (!isReal && type.kind != model::TypeKind::Integer))
      return false;
    const sequence::Bits bits = sequence::scalarAt(program_, test, id);
    const long double value =
        isReal ? sequence::toReal(type, bits) : static_cast<long double>(sequence::toInteger(type, bits));
    if (value >= 0 && value <= 2)
      return false;
    if (!(std::abs(value) < kAstronomical) && !guardsLimits)
      return true;
    Test trial = test;
    sequence::setScalarAt(program_, trial, id, 0, 0);
    const std::vector<Seen> changed = comparisonsOf(trial);
    const auto [first, second] = std::ranges::mismatch(original, changed);
    return first == original.end() || second == changed.end();
  });
}

/// Whether the call failed before it came to any branch.
bool Triage::checksNothing(const Test &test, NodeId call) {
  const auto branchesTaken = [&](const Test &trial) {
    const sequence::Execution &execution = runner_.run(trial);
    std::size_t taken = 0;
    for (const model::CounterId counter : program_.goalOfCounter.ids())
      if (const model::GoalId goal = program_.goalOfCounter[counter];
          isSet(goal) && program_.goals[goal].kind == model::OutcomeKind::Branch)
        taken += execution.counters[model::indexOf(counter)];
    return taken;
  };
  // The destructors that run when the call is left out can only add to the count without it.
  Test without = test;
  sequence::removeCall(without, call);
  const model::FunctionId function = program_.callables[test[call].callable].function;
  const std::size_t takenWithout = branchesTaken(without);
  const bool addsNone = branchesTaken(test) <= takenWithout;
  const sequence::Execution &execution = runner_.run(test);
  return addsNone && isSet(function) &&
         std::ranges::none_of(program_.functions[function].goals, [&](model::GoalId goal) {
           return program_.goals[goal].kind == model::OutcomeKind::Branch &&
                  covers(program_, execution, goal);
         });
}

} // namespace allele::contracts

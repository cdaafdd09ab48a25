#include "runtime/mutation/Trial.h"

#include "runtime/sequence/Values.h"

#include <algorithm>
#include <cmath>

namespace allele::mutation {
namespace {

using sequence::Execution;
using sequence::Observation;
using sequence::ValueKind;
using sequence::Verdict;

bool onlyLeaks(const Execution &execution) {
  return execution.verdict == Verdict::Failed && execution.failure.group == model::FailureClass::Leak;
}

/// As EXPECT_DOUBLE_EQ has it, with a margin.
bool isNear(const model::Type &type, sequence::Bits first, sequence::Bits second) {
  const long double expected = sequence::toReal(type, first);
  const long double now = sequence::toReal(type, second);
  const long double epsilon = type.size == sizeof(float) ? 0x1p-23L : 0x1p-52L;
  return expected == now || (std::isnan(expected) && std::isnan(now)) ||
         (std::isfinite(expected) && std::abs(expected - now) <= 8 * epsilon * std::abs(expected));
}

} // namespace

std::vector<sequence::Infection> Trial::watch(const sequence::Test &test,
                                              std::span<const model::GoalId> mutants) {
  runner_.mutate(mutants, AlleleSwitchWatched);
  const Execution &execution = runner_.run(test);
  std::vector<sequence::Infection> infections;
  if (execution.verdict == Verdict::Passed)
    infections.assign(execution.infections.begin(), execution.infections.end());
  runner_.mutate({}, AlleleSwitchOff);
  return infections;
}

bool Trial::holds(const Observation &expected, const sequence::CallRecord &now) const {
  const auto seen = std::ranges::find_if(now.observations, [&](const Observation &other) {
    return other.subject == expected.subject && other.path == expected.path;
  });
  if (seen == now.observations.end())
    return false;
  if (expected.kind == ValueKind::NotNull)
    return seen->kind != ValueKind::Null;
  if (expected.kind == ValueKind::Elements && seen->kind == ValueKind::Elements)
    return seen->bytes.starts_with(expected.bytes);
  const model::Type &type = program_.types[expected.type];
  if (expected.kind == ValueKind::Scalar && type.kind == model::TypeKind::Floating)
    return isNear(type, expected.bits, seen->bits);
  return *seen == expected;
}

Effect Trial::run(const sequence::ObservedTest &expected, model::GoalId mutant, bool mayLeak) {
  runner_.mutate({&mutant, 1}, AlleleSwitchOn);
  const Execution &execution = runner_.run(expected.test, sequence::Depth::Observe);
  runner_.mutate({}, AlleleSwitchOff);
  if (execution.verdict != Verdict::Passed && !(mayLeak && onlyLeaks(execution))) {
    // A build with no UBSan goes on past most of its checks, and nobody knows to what end.
    const bool goesOn = execution.verdict == Verdict::Failed && execution.failure.check != AlleleCheckOther &&
                        execution.failure.check != AlleleCheckPointerUse;
    return {.isFatal = !goesOn};
  }
  if (expected.needsIsolation && expected.output && execution.output != expected.output)
    return {.isFatal = true};
  Effect effect;
  for (std::size_t step = 0; step < expected.calls.size(); ++step) {
    const sequence::CallRecord &before = expected.calls[step];
    // A later call is skipped for an operand that is now null or released.
    const bool wasMade = step < execution.records.size() && execution.records[step].call == before.call;
    if (!wasMade || before.threw != execution.records[step].threw ||
        before.exitStatus != execution.records[step].exitStatus ||
        (!before.exception.empty() && before.exception != execution.records[step].exception))
      return {.isFatal = true};
    for (std::size_t index = 0; index < before.observations.size(); ++index)
      if (!holds(before.observations[index], execution.records[step]))
        effect.differences.emplace_back(step, index);
  }
  return effect;
}

std::optional<sequence::ObservedTest> Trial::inspect(const Inspector &inspector, const sequence::Test &test) {
  constexpr int kMostAttempts = 6;
  sequence::Test inspected = test;
  std::size_t position = inspector.endOfWork(test);
  for (const Inspection inspection : inspector.inspectionsOfAll(test))
    inspector.insert(inspected, inspection, position++);
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    if (attempt + 1 == kMostAttempts)
      inspected = test;
    const Execution &execution = runner_.run(inspected, sequence::Depth::Observe);
    if (execution.verdict == Verdict::Passed || onlyLeaks(execution)) {
      inspected.steps = execution.calls;
      sequence::ObservedTest observed{.test = std::move(inspected), .calls = execution.records};
      for (std::size_t step = 0; step < observed.calls.size(); ++step)
        if (execution.usedChance[step])
          observed.calls[step].observations.clear();
      return observed;
    }
    if (model::indexOf(execution.failure.call) < test.nodes.size() ||
        std::erase(inspected.steps, execution.failure.call) == 0)
      break;
  }
  return std::nullopt;
}

} // namespace allele::mutation

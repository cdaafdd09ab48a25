#include "runtime/exec/Executor.h"

#include "runtime/exec/Image.h"
#include "runtime/exec/Leaks.h"
#include "runtime/exec/Observer.h"
#include "runtime/probes/Heap.h"
#include "runtime/probes/Variation.h"

#include <cstring>

namespace allele::exec {
namespace {

using model::FailureClass;
using probes::Ending;
using sequence::Depth;
using sequence::Verdict;

/// A few milliseconds: more than a unit test should need, and little enough to waste on an endless loop.
constexpr std::uint64_t kFuel = 1'000'000;

// Costs, in the rough nanoseconds of Execution::cost.
constexpr std::uint64_t kPerRun = 150;
constexpr std::uint64_t kPerFuel = 5;
constexpr std::uint64_t kPerObservedCall = 2'000;
constexpr std::uint64_t kPerSystemUse = 5'000;
constexpr std::uint64_t kPerFileUse = 20'000;
constexpr std::uint64_t kPerAbandonedRun = 1'000;
constexpr std::uint64_t kPerStall = 12'000'000;

struct Diagnosis {
  FailureClass group;
  std::string_view kind;
};

Diagnosis diagnose(AlleleCheck check) {
  switch (check) {
  case AlleleCheckSignedOverflow:
    return {FailureClass::Arithmetic, "signed-overflow"};
  case AlleleCheckDivision:
    return {FailureClass::Arithmetic, "invalid-division"};
  case AlleleCheckShift:
    return {FailureClass::Arithmetic, "invalid-shift"};
  case AlleleCheckFloatCast:
    return {FailureClass::Arithmetic, "float-cast-overflow"};
  case AlleleCheckIndex:
    return {FailureClass::Bounds, "index-out-of-bounds"};
  case AlleleCheckPointerUse:
    return {FailureClass::Null, "null-dereference"};
  case AlleleCheckNullArgument:
    return {FailureClass::Null, "null-argument"};
  case AlleleCheckPointerOverflow:
    return {FailureClass::Other, "pointer-overflow"};
  case AlleleCheckInvalidValue:
    return {FailureClass::Other, "invalid-value"};
  case AlleleCheckRead:
    return {FailureClass::Uninitialised, "uninitialised-read"};
  case AlleleCheckUnreachable:
    return {FailureClass::Other, "unreachable-code"};
  default:
    return {FailureClass::Other, "undefined-behaviour"};
  }
}

std::optional<Diagnosis> diagnose(const probes::RunResult &result) {
  switch (result.ending) {
  case Ending::Aborted:
    return Diagnosis{FailureClass::Abort, "abort"};
  case Ending::CheckFailed:
    // The stock sanitizers would not stop there, so it makes no reproducer.
    return result.check == AlleleCheckUninitialised ? std::nullopt : std::optional(diagnose(result.check));
  case Ending::NullDereference:
    return Diagnosis{FailureClass::Null, "null-dereference"};
  case Ending::WildAccess:
    return Diagnosis{FailureClass::Other, "wild-pointer"};
  case Ending::HeapOverflow:
    return Diagnosis{FailureClass::Bounds, "heap-buffer-overflow"};
  case Ending::StackBufferOverflow:
    return Diagnosis{FailureClass::Bounds, "stack-buffer-overflow"};
  case Ending::GlobalOverflow:
    return Diagnosis{FailureClass::Bounds, "global-buffer-overflow"};
  case Ending::UseAfterFree:
    return Diagnosis{FailureClass::Lifetime, "use-after-free"};
  case Ending::UseAfterScope:
    return Diagnosis{FailureClass::Lifetime, "use-after-scope"};
  case Ending::BadFree:
    return Diagnosis{FailureClass::Lifetime, "invalid-free"};
  case Ending::OverlappingCopy:
    return Diagnosis{FailureClass::Other, "overlapping-copy"};
  case Ending::LibraryAssertion:
    return Diagnosis{FailureClass::Bounds, "library-assertion"};
  default:
    return std::nullopt;
  }
}

} // namespace

std::string describe(const probes::RunResult &result) {
  if (const std::optional<Diagnosis> diagnosis = diagnose(result))
    return std::string(diagnosis->kind);
  if (result.ending == Ending::Forbidden)
    return result.detail;
  if (result.ending == Ending::Exited)
    return "they call exit";
  return result.ending == Ending::StartedThread ? "they start a thread" : "they take too much time or memory";
}

Executor::Executor(const model::Program &program, Monitor *monitor, std::atomic<std::uint64_t> &executions)
    : program_(program), monitor_(monitor), executions_(executions), evaluator_(program, embeddedUnits()),
      distances_(watchBytes()), reads_(program), switches_(program, switchBytes()) {
  execution_.counters = monitor ? monitor->counters() : counterBytes();
}

void Executor::watch(model::SiteId site, sequence::Watch watch, std::span<const std::int64_t> cases) {
  distances_.watch(site, watch, cases);
}

const sequence::Execution &Executor::run(const sequence::Test &test, Depth depth, std::uint32_t variation) {
  // Only this process writes the count, so it needs no locked instruction.
  executions_.store(executions() + 1, std::memory_order_relaxed);
  const auto runOnce = [&](std::uint32_t world) -> const probes::RunResult & {
    return depth == Depth::Observe ? observe(test, world) : runMachine(test, depth, world, monitor_);
  };
  const probes::RunResult &result = runOnce(variation);
  // The result is the machine's own, so it is that of the last of these runs.
  if (reads_.hasSuspects() && !allowsThreads_) [[unlikely]]
    reads_.examine(variation, runOnce);
  judge(result);
  if (depth != Depth::Quick)
    execution_.paths.assign(probes::usedPaths().begin(), probes::usedPaths().end());
  if (depth >= Depth::Audit) {
    execution_.leakedBlocks = 0;
    execution_.leakHolders.clear();
    if (result.ending == Ending::Returned)
      findLeaks(evaluator_, execution_);
    // What only a running thread points at has not leaked.
    if (allowsThreads_ && execution_.leakedBlocks != 0 && execution_.leakHolders.empty()) {
      execution_.verdict = Verdict::Passed;
      execution_.leakedBlocks = 0;
    }
  }
  // Taking notes of every call costs far more than the calls do.
  totalCost_ += execution_.cost + (depth == Depth::Observe
                                       ? kPerObservedCall * execution_.calls.size() +
                                             execution_.counters.size() * execution_.calls.size() / 2
                                       : 0);
  return execution_;
}

const probes::RunResult &Executor::runMachine(const sequence::Test &test, Depth depth,
                                              std::uint32_t variation, CallListener *listener) {
  std::ranges::fill(counterBytes(), 0);
  __allele_carried[0] = __allele_carried[1] = 0;
  evaluator_.prepare(test, execution_.calls, listener);
  if (monitor_)
    monitor_->beginRun(allowsThreads_ ? nullptr : &evaluator_);
  distances_.beginRun(depth == Depth::Trace);
  const auto fuel =
      static_cast<std::int64_t>(depth >= Depth::Audit ? kFuel : std::min(kFuel, costLimit_ / kPerFuel));
  const probes::RunResult &result = probes::run(
      {.fuel = fuel,
       .variation = variation,
       .isAudit = depth >= Depth::Audit,
       .allowsThreads = allowsThreads_},
      variation == probes::kLowestVariation
          ? +[](void *evaluator) { static_cast<Evaluator *>(evaluator)->executeReversed(); }
          : +[](void *evaluator) { static_cast<Evaluator *>(evaluator)->execute(); },
      &evaluator_);
  distances_.endRun(execution_);
  execution_.infections = switches_.takeInfections();
  if (monitor_)
    monitor_->endRun(execution_);
  return result;
}

const probes::RunResult &Executor::observe(const sequence::Test &test, std::uint32_t variation) {
  Observer observer(program_, evaluator_, monitor_, execution_);
  const probes::RunResult &result = runMachine(test, Depth::Observe, variation, &observer);
  observer.finish(result.ending == Ending::Exited ? std::optional(result.status & 0xFF) : std::nullopt);
  constexpr std::size_t kLongestOutput = 2000;
  const std::string_view output = probes::capturedOutput();
  execution_.output.reset();
  if (!output.empty() && output.size() <= kLongestOutput && output.find('\0') == std::string_view::npos)
    execution_.output = output;
  return result;
}

void Executor::judge(const probes::RunResult &result) {
  constexpr std::uint16_t kSystemUse = probes::UsedFiles | probes::ReadStdin | probes::WroteOutput;
  constexpr std::uint16_t kLasting =
      kSystemUse | probes::ChangedProcess | probes::ChangedGlobals | probes::FailedAllocation;
  const bool hasExited = result.ending == Ending::Exited;
  execution_.effects = {.needsIsolation = (result.effects & kLasting) != 0 || hasExited || allowsThreads_,
                        .usedChance = (result.effects & probes::UsedChance) != 0,
                        .readStdin = (result.effects & probes::ReadStdin) != 0,
                        .usedFiles = (result.effects & probes::UsedFiles) != 0,
                        .allocated = (result.effects & probes::CalledMalloc) != 0,
                        .startedThread = result.ending == Ending::StartedThread};
  execution_.cost = kPerRun + execution_.counters.size() / 16 + evaluator_.overhead() +
                    kPerFuel * result.fuelUsed + ((result.effects & kSystemUse) != 0 ? kPerSystemUse : 0) +
                    (execution_.effects.usedFiles ? kPerFileUse : 0);
  execution_.verdict = Verdict::Passed;
  if (result.ending == Ending::Returned || (hasExited && model::isSet(evaluator_.currentCall())))
    return;

  execution_.cost += result.ending == Ending::Stalled ? kPerStall : kPerAbandonedRun;
  // What the link left undefined lies at address zero, and is no fault of the code that uses it.
  const bool usedUndefined =
      result.ending == Ending::NullDereference && result.address == 0 && !program_.undefined.empty();
  const std::optional<Diagnosis> diagnosis = usedUndefined ? std::nullopt : diagnose(result);
  execution_.failure.call = evaluator_.currentCall();
  execution_.verdict = diagnosis ? Verdict::Failed : Verdict::Unruly;
  if (!diagnosis)
    return;
  sequence::Failure &failure = execution_.failure;
  failure = {.group = diagnosis->group,
             .kind = diagnosis->kind,
             .check = result.check,
             .stack = result.stack,
             .call = evaluator_.currentCall(),
             .isWrite = result.isWrite};
  const auto *address = reinterpret_cast<const std::byte *>(result.address);
  const probes::Block *block = address ? probes::blockAt(address) : nullptr;
  if (!block || block->allocator != probes::Allocator::Test)
    return;
  for (const sequence::NodeId id : evaluator_.test().nodes.ids())
    if (evaluator_.objectOf(id) == block->start && !model::isSet(failure.variable)) {
      failure.variable = id;
      failure.offset = address - block->start;
    }
}

} // namespace allele::exec

#include "runtime/probes/Machine.h"

#include "runtime/probes/Allocation.h"
#include "runtime/probes/Arena.h"
#include "runtime/probes/Backtrace.h"
#include "runtime/probes/Chance.h"
#include "runtime/probes/Console.h"
#include "runtime/probes/MemoryInterceptors.h"
#include "runtime/probes/ProcessState.h"
#include "runtime/probes/Scratch.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Signals.h"
#include "runtime/probes/Snapshot.h"
#include "runtime/probes/Streams.h"
#include "runtime/probes/Syscalls.h"
#include "runtime/probes/Variation.h"

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cfenv>
#include <fpu_control.h>
#include <limits>
#include <map>
#include <xmmintrin.h>

// Weak, because a subject need not have globals.
extern "C" [[gnu::weak]] std::byte __start_allele_data[], __stop_allele_data[], __start_allele_zero[],
    __stop_allele_zero[];

namespace allele::probes {
namespace {

constexpr std::int64_t kFuelForConstructors = 500'000'000;
/// Outside runs, in case the subject has replaced a function that the runtime uses.
constexpr std::int64_t kEndlessFuel = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t kDirtiedStackSize = 64 << 10;

constexpr unsigned kDefaultSseState = 0x1f80;
constexpr unsigned kSseExceptionFlags = 0x3f;

/// Says whether the rounding or the traps had been changed.
bool resetFloatingPoint() {
  fpu_control_t control = 0;
  std::uint16_t status = 0;
  _FPU_GETCW(control);
  asm volatile("fnstsw %0" : "=a"(status));
  const bool isChanged = control != _FPU_DEFAULT || (_mm_getcsr() & ~kSseExceptionFlags) != kDefaultSseState;
  if (isChanged || (status & FE_ALL_EXCEPT) != 0)
    std::fesetenv(FE_DFL_ENV);
  return isChanged;
}

void beginRun(const RunOptions &options) {
  // Field by field, as the caller has just written them: one wide load would wait for those stores.
  current.options.fuel = options.fuel;
  current.options.variation = options.variation;
  current.options.isAudit = options.isAudit;
  current.options.allowsThreads = options.allowsThreads;
  current.result = {};
  ++current.serial;
  current.allEffects = 0;
  __allele_fill = byVariation<std::uint8_t>(ALLELE_PLAIN_FILL, 0x00, 0xff, varied(Aspect::Fill, 0xff));
  restoreMemory();
  resetArena();
  resetAllocation();
  resetScratch();
  resetConsole();
  resetChance();
  resetTokenizer();
  markStreams();
  _mm_setcsr(kDefaultSseState); // the runtime's own arithmetic raises flags
}

void execute(void (*body)(void *), void *context) {
  constexpr std::size_t kStackShifts = (128 << 10) / kDefaultAlignment;
  const std::uintptr_t top = kTestStack.end - varied(Aspect::StackAddress, kStackShifts) * kDefaultAlignment;
  if (current.options.isAudit)
    std::memset(pointerTo(top - kDirtiedStackSize), __allele_fill, kDirtiedStackSize);
  errno = 0;
  __allele_fuel = current.options.fuel;
  runAsSubject(body, context, top);
  current.result.fuelUsed = current.options.fuel - std::max<std::int64_t>(__allele_fuel, 0);
  __allele_fuel = kEndlessFuel;
  if (resetFloatingPoint())
    noteEffect(ChangedProcess);
  drainStandardOutput();
}

void closeStreamsOfSubject() {
  constexpr std::int64_t kFuelForClosing = 1'000'000;
  constexpr int kMostAttempts = 256;
  RunResult result = current.result;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    current.result.ending = Ending::Returned;
    __allele_fuel = kFuelForClosing;
    runAsSubject([](void *) { closeStreams(); }, nullptr, kTestStack.end);
    if (current.result.ending == Ending::Returned || !hasStreamsToClose())
      break;
  }
  __allele_fuel = kEndlessFuel;
  result.effects = current.result.effects;
  current.result = result;
}

/// What the runtime shares with the subject is put back at once. The rest can wait for the next run.
void finishRun() {
  if (current.options.isAudit && (hasMemoryChanged() || wasKeptBlockFreed()))
    noteEffect(ChangedGlobals);
  if (!current.hasThreads) {
    if (hasStreamsToClose())
      closeStreamsOfSubject();
    restoreStreams();
    restoreDescriptors();
    restoreProcessState();
  }
  if (isOutputExcessive() &&
      (current.result.ending == Ending::Returned || current.result.ending == Ending::Exited)) {
    current.result.ending = Ending::OutOfFuel;
    current.result.detail = kExcessiveOutput;
  }
}

RunResult runConstructors(std::span<const AlleleUnit> units) {
  using ByPriority = std::multimap<std::uint64_t, void (*)()>;
  ByPriority constructors;
  for (const AlleleUnit &unit : units)
    for (const AlleleConstructor &constructor : std::span(unit.constructors, unit.constructorCount))
      constructors.emplace(constructor.priority, constructor.run);

  beginRun({.fuel = kFuelForConstructors});
  execute(
      [](void *list) {
        for (const auto &[priority, construct] : *static_cast<ByPriority *>(list))
          construct();
      },
      &constructors);
  return current.result;
}

void keepState(std::span<const AlleleUnit> units) {
  keepStreams();
  keepDescriptors();
  keepProcessState();
  keepMappings();
  rememberMemory({__start_allele_data, __stop_allele_data});
  rememberMemory({__start_allele_zero, __stop_allele_zero});
  for (const AlleleUnit &unit : units)
    for (const AlleleThreadLocal &variable : std::span(unit.threadLocals, unit.threadLocalCount))
      rememberMemory({static_cast<std::byte *>(variable.address()), variable.size});
  rememberMemory(keepBlocks());
}

} // namespace

void start(std::span<const AlleleUnit> units, const std::filesystem::path &scratch,
           void (*work)(const RunResult &, void *), void *context) {
  findExecutable();
  mapArena();
  mapTestStack();
  enterScratch(scratch);
  std::fflush(stdout);
  openStandardDescriptors();
  prepareStreams();
  prepareChance();
  catchExits();
  [[clang::no_destroy]] static const SignalStack signalStack;
  handleCrashes();
  watchForStalls();
  monitorSyscalls();

  const RunResult constructors = runConstructors(units);
  keepState(units);
  work(constructors, context);
}

const RunResult &run(const RunOptions &options, void (*body)(void *), void *context) {
  assert(!current.hasThreads && "a process must end after a run that starts threads");
  if (options.allowsThreads)
    monitorSyscalls(); // a fork does not inherit that
  beginRun(options);
  execute(body, context);
  finishRun();
  return current.result;
}

std::uint16_t &effects() {
  drainStandardOutput();
  return current.result.effects;
}

std::string_view capturedOutput() {
  drainStandardOutput();
  return standardOutput();
}

} // namespace allele::probes

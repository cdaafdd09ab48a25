// The process as a machine that runs one test after another, and survives whatever they do.
// There is one per worker. Nothing here allocates per run.
#pragma once

#include "runtime/abi/Abi.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace allele::probes {

enum class Ending : std::uint8_t {
  Returned,
  Exited,        // exit() or _exit(), with `status`
  Aborted,       // abort(), a failed assert(), std::terminate, or a signal raised on purpose
  OutOfFuel,     // also: slept, or printed, more than a test should
  Stalled,       // looped in code that has no probes
  OutOfMemory,   // asked for more than a test should
  StackOverflow, //
  Forbidden,     // tried to reach outside its scratch folder or its process; `detail` says how
  StartedThread, // only without RunOptions::allowsThreads
  // The stock sanitizers would stop at the rest.
  CheckFailed, // `check`
  NullDereference,
  WildAccess,
  HeapOverflow,
  StackBufferOverflow,
  GlobalOverflow,
  UseAfterFree,
  UseAfterScope,
  BadFree,          // twice, of something not allocated, or by the wrong one of free, delete and delete[]
  OverlappingCopy,  //
  LibraryAssertion, // _GLIBCXX_ASSERTIONS
};

/// What a run did besides computing. Bits of RunResult::effects.
enum Effect : std::uint16_t {
  UsedFiles = 1 << 0,
  ReadStdin = 1 << 1,
  WroteOutput = 1 << 2,    // to standard output or error
  ChangedProcess = 1 << 3, // anything else that outlives a test: signal handlers, locale, environment, atexit
  ChangedGlobals = 1 << 4, // found only by an audit
  UsedChance = 1 << 5,     // the clock, random numbers, the process id, threads: differs between runs
  CalledMalloc = 1 << 6,   // malloc, calloc or realloc, which allele_fail_allocation can fail
  FailedAllocation = 1 << 7 // and it did
};

/// Return addresses less the executable's load bias, innermost first, up to the first zero.
/// Each is moved back into the instruction that made the call or the fault, ready for a symboliser.
using Stack = std::array<std::uint32_t, 8>;

struct RunOptions {
  std::int64_t fuel = 0;
  /// 0 is the fast, plain world. Others shift heap and stack addresses, and change what uninitialised memory
  /// holds and what the clock and random numbers say. The first few take the extremes. Each repeats exactly.
  std::uint32_t variation = 0;
  /// Slower: fills all fresh memory, records where blocks were allocated, and finds ChangedGlobals.
  bool isAudit = false;
  /// Only in a process that ends after this run.
  bool allowsThreads = false;
};

struct RunResult {
  Ending ending = Ending::Returned;
  std::uint16_t effects = 0;
  int status = 0;
  AlleleCheck check = AlleleCheckOther;
  std::uintptr_t address = 0; // the first bad byte of a memory error
  bool isWrite = false;
  Stack stack = {};
  std::int64_t fuelUsed = 0;
  const char *detail = ""; // static text
};

/// Prepares the process, which must be sandboxed already and have one thread: memory, signals, standard
/// streams, `scratch` as the working folder. Runs the subject's static constructors, and remembers the state
/// that they leave. Then calls `work` with how the constructors ended.
void start(std::span<const AlleleUnit> units, const std::filesystem::path &scratch,
           void (*work)(const RunResult &constructors, void *context), void *context);

/// Restores the remembered state, then runs `body` as subject code, on a stack of its own: operator new draws
/// on the subject's heap, so `body` must not grow the runtime's own containers except under a Pause. It may
/// be abandoned at any point, with no destructors run. The heap stays as the run left it until the next run.
/// Counters are not touched.
const RunResult &run(const RunOptions &options, void (*body)(void *context), void *context);

/// While one lives inside a run, allocations and system calls are the runtime's own again.
class Pause {
public:
  Pause();
  ~Pause();
  Pause(const Pause &) = delete;
  Pause &operator=(const Pause &) = delete;

private:
  bool wasSubject_;
};

/// The effects of the current run so far. The caller may clear bits, to see what one call does.
/// Call it anew for each look: it notices what is waiting in the buffer of standard output.
std::uint16_t &effects();

/// What the latest run printed to standard output, up to 4 KB; a longer output gives one byte more.
std::string_view capturedOutput();
/// The first few relative paths that the latest run gave to the kernel.
std::span<const std::string_view> usedPaths();

} // namespace allele::probes

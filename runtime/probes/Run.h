// The run in progress, and how to abandon it. Internal to this library.
#pragma once

#include "runtime/probes/Machine.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <ucontext.h>

namespace allele::probes {

inline constexpr std::size_t kPageSize = 4096;

struct Range {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  constexpr std::size_t size() const { return end - begin; }
  constexpr bool contains(std::uintptr_t address) const { return address - begin < size(); }
};

inline std::uintptr_t addressOf(const void *pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}
template <typename T = std::byte>
T *pointerTo(std::uintptr_t address) {
  return reinterpret_cast<T *>(address);
}
constexpr std::uintptr_t alignDown(std::uintptr_t address, std::size_t alignment) {
  return address & ~(alignment - 1);
}
constexpr std::uintptr_t alignUp(std::uintptr_t address, std::size_t alignment) {
  return alignDown(address + alignment - 1, alignment);
}

inline constexpr Range kTestStack = {0x6100'0000'0000, 0x6100'0000'0000 + (2 << 20)};

struct RunState {
  RunOptions options;
  RunResult result;
  std::uint64_t serial = 0;
  std::uint16_t allEffects = 0; // unlike those of `result`, beyond the caller's reach
  std::atomic<bool> isActive = false;
  bool hasThreads = false;
};
extern constinit RunState current;

struct ThreadState {
  /// Set while allocations and system calls are the subject's. The kernel reads it too: see Syscalls.h.
  volatile bool isSubject = false;
  bool isSecondary = false;
  Range stack = kTestStack;
  std::uintptr_t interruptedAt = 0; // the stack pointer when a signal last took the thread off `stack`
};
extern constinit thread_local ThreadState thisThread;

void mapTestStack();
/// Calls `body` as subject code, on the test stack below `top`, until it returns or something ends the run.
void runAsSubject(void (*body)(void *context), void *context, std::uintptr_t top);

/// Abandons the subject's code. Outside a run, and in a secondary thread, it ends the process instead.
/// `fault` is the context of the signal that is the cause, if one is.
[[noreturn]] void endRun(Ending ending, const char *detail = "", const ucontext_t *fault = nullptr);
[[noreturn]] void endRunAtAccess(Ending ending, std::uintptr_t address, bool isWrite,
                                 const ucontext_t *fault = nullptr);
[[noreturn]] void endRunByExit(int status);

inline void noteEffect(Effect effect) {
  current.result.effects |= effect;
  current.allEffects |= effect;
}

inline void spendFuel(std::uint64_t amount) {
  __allele_fuel -= static_cast<std::int64_t>(amount);
  if (__allele_fuel < 0)
    __allele_out_of_fuel();
}
/// For one pass of libc's over that many bytes.
inline void spendFuelOnBytes(std::size_t count) {
  constexpr std::size_t kBytesPerFuel = 64;
  if (count >= kBytesPerFuel)
    spendFuel(count / kBytesPerFuel);
}

/// Guards this library's state once the subject has started threads, and is free until then. It nests. A
/// secondary thread that asks for it after its run has ended stops for good.
class ThreadLock {
public:
  ThreadLock() : isHeld_(current.hasThreads && acquire()) {}
  ~ThreadLock() {
    if (isHeld_)
      release();
  }
  ThreadLock(const ThreadLock &) = delete;
  ThreadLock &operator=(const ThreadLock &) = delete;

  /// Waits for any holder, and then leaves it free.
  static void settle();

private:
  static bool acquire();
  static void release();

  bool isHeld_;
};

} // namespace allele::probes

#include "runtime/probes/Run.h"

#include "runtime/probes/Backtrace.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"

#include <cfenv>
#include <csignal>
#include <cstring>
#include <cxxabi.h>
#include <limits>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

int64_t __allele_fuel = std::numeric_limits<int64_t>::max();
uint8_t __allele_fill;

extern "C" {
void __enterTestStack(void *context, void (*body)(void *), std::uintptr_t top);
/// Returns from __enterTestStack, from any depth and from a signal handler.
[[noreturn]] void __leaveTestStack();
void _pthread_cleanup_pop(_pthread_cleanup_buffer *buffer, int execute); // NOLINT(*-naming)
}

// The undefined return address stops unwinding here, so an escaping exception calls std::terminate.
asm(R"(.pushsection allele_probes, "ax"
    .local callerStack
    .comm callerStack, 8, 8
__enterTestStack:
    .cfi_startproc
    .cfi_undefined rip
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, callerStack(%rip)
    mov %rdx, %rsp
    xor %ebp, %ebp
    call *%rsi
__leaveTestStack:
    mov callerStack(%rip), %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .cfi_endproc
    .popsection)");

namespace allele::probes {

constinit RunState current;
constinit thread_local ThreadState thisThread;

namespace {

/// The Itanium ABI's __cxa_eh_globals.
struct ExceptionGlobals {
  void *caught;
  unsigned uncaught;
};

constinit ExceptionGlobals *exceptionGlobals = nullptr;
constinit std::atomic<const ThreadState *> lockOwner = nullptr;
/// The stack pointer at which the run was abandoned; 0 if it was not.
constinit std::uintptr_t abandonedAt = 0;

[[noreturn]] void stopThread() {
  for (;;)
    askKernel(SYS_pause);
}

void repairAfterAbandoning(ExceptionGlobals exceptions) {
  // A frame's shadow can be poisoned a little before the stack pointer has come down to it.
  const std::uintptr_t lowest = alignDown(abandonedAt - kPageSize, kGranule);
  const std::uintptr_t begin = kTestStack.contains(lowest) ? lowest : kTestStack.begin;
  unpoison(begin, kTestStack.end - begin);
  *exceptionGlobals = exceptions;
  std::fesetenv(FE_DFL_ENV);
  // stdio links clean-up records on the stack into a list that the next longjmp would walk.
  _pthread_cleanup_buffer none = {};
  _pthread_cleanup_pop(&none, 0);
}

} // namespace

void mapTestStack() {
  constexpr std::size_t kGuardSize = std::size_t{1} << 32;
  mapFixed({kTestStack.begin - kGuardSize, kTestStack.end + kGuardSize}, PROT_NONE, "the test stack");
  protect(kTestStack, PROT_READ | PROT_WRITE);
  exceptionGlobals = reinterpret_cast<ExceptionGlobals *>(abi::__cxa_get_globals());
}

void runAsSubject(void (*body)(void *), void *context, std::uintptr_t top) {
  const ExceptionGlobals exceptions = *exceptionGlobals;
  abandonedAt = 0;
  current.isActive.store(true, std::memory_order_release);
  thisThread.isSubject = true;
  __enterTestStack(context, body, top);
  thisThread.isSubject = false;
  current.isActive.store(false, std::memory_order_release);
  if (current.hasThreads)
    ThreadLock::settle();
  if (abandonedAt != 0)
    repairAfterAbandoning(exceptions);
}

void endRun(Ending ending, const char *detail, const ucontext_t *fault) {
  thisThread.isSubject = false;
  if (thisThread.isSecondary && !current.isActive)
    stopThread();
  if (thisThread.isSecondary || !current.isActive)
    dieBySignal(SIGABRT);

  // Walking a smashed stack can fault, which comes back here.
  if (abandonedAt == 0) {
    const std::uintptr_t frame = addressOf(__builtin_frame_address(0));
    abandonedAt = kTestStack.contains(frame) ? frame : thisThread.interruptedAt | 1;
    current.result.ending = ending;
    current.result.detail = detail;
    current.result.stack = fault != nullptr ? stackAtFault(*fault) : stackOfCaller();
  }
  __leaveTestStack();
}

void endRunAtAccess(Ending ending, std::uintptr_t address, bool isWrite, const ucontext_t *fault) {
  if (abandonedAt == 0 && !thisThread.isSecondary) {
    current.result.address = address;
    current.result.isWrite = isWrite;
  }
  endRun(ending, "", fault);
}

void endRunByExit(int status) {
  current.result.status = status & 0xff;
  endRun(Ending::Exited);
}

Pause::Pause() : wasSubject_(thisThread.isSubject) {
  thisThread.isSubject = false;
}

Pause::~Pause() {
  thisThread.isSubject = wasSubject_;
}

bool ThreadLock::acquire() {
  if (lockOwner == &thisThread)
    return false;
  for (const ThreadState *none = nullptr; !lockOwner.compare_exchange_strong(none, &thisThread);
       none = nullptr)
    askKernel(SYS_sched_yield);
  if (thisThread.isSecondary && !current.isActive) {
    release();
    stopThread();
  }
  return true;
}

void ThreadLock::release() {
  lockOwner = nullptr;
}

void ThreadLock::settle() {
  acquire();
  release();
}

} // namespace allele::probes

using namespace allele::probes;

void __allele_out_of_fuel() {
  endRun(Ending::OutOfFuel);
}

void __allele_check_failed(uint32_t check) {
  current.result.check = static_cast<AlleleCheck>(check);
  endRun(Ending::CheckFailed);
}

#include "runtime/probes/Signals.h"

#include "runtime/os/Descriptor.h"
#include "runtime/probes/Arena.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Snapshot.h"

#include <sys/mman.h>
#include <sys/time.h>
#include <utility>

namespace allele::probes {
namespace {

constexpr std::size_t kSignalStackSize = 256 << 10;

Ending endingForFault(const siginfo_t &info, std::uintptr_t stackPointer) {
  const std::uintptr_t address = addressOf(info.si_addr);
  if (stackPointer < kTestStack.begin + kPageSize)
    return Ending::StackOverflow;
  if (info.si_code == SI_KERNEL) // not a canonical address, and the processor does not say which
    return Ending::WildAccess;
  if (address < kNullPageEnd)
    return Ending::NullDereference;
  return kArena.contains(address) ? Ending::HeapOverflow : Ending::WildAccess;
}

void onCrash(int signal, siginfo_t *info, void *context) {
  const auto *fault = static_cast<const ucontext_t *>(context);
  const auto &registers = fault->uc_mcontext.gregs;
  constexpr greg_t kWriteFault = 2;
  const bool isWrite = info->si_code != SI_KERNEL && (registers[REG_ERR] & kWriteFault) != 0;
  const std::uintptr_t address = addressOf(info->si_addr);
  if (signal == SIGSEGV && info->si_code == SEGV_ACCERR && isWrite && admitWrites({address, address + 1}))
    return;
  if (!current.isActive || thisThread.isSecondary)
    dieBySignal(signal);

  noteInterruption(*fault);
  if (signal == SIGSEGV || signal == SIGBUS)
    endRunAtAccess(endingForFault(*info, thisThread.interruptedAt), address, isWrite, fault);
  if (signal == SIGFPE) {
    current.result.check = AlleleCheckDivision;
    endRun(Ending::CheckFailed, "", fault);
  }
  endRun(Ending::Aborted, signal == SIGABRT ? "abort" : "trap", fault);
}

/// Code without probes, such as the C++ library's, burns no fuel. It is stuck if none has burnt for some
/// ticks. A run with more fuel may make longer calls, and so gets more ticks.
void onTick(int, siginfo_t *, void *context) {
  constexpr std::int64_t kFuelPerTick = 50'000;
  static constinit std::pair<std::uint64_t, std::int64_t> progress;
  static constinit std::int64_t idleTicks = 0;
  const std::pair now(current.serial, __allele_fuel);
  idleTicks = std::exchange(progress, now) == now ? idleTicks + 1 : 0;
  if (!current.isActive || !thisThread.isSubject || idleTicks < 2 + current.options.fuel / kFuelPerTick)
    return;
  noteInterruption(*static_cast<const ucontext_t *>(context));
  endRun(Ending::Stalled, "", static_cast<const ucontext_t *>(context));
}

} // namespace

void watchForStalls() {
  handleSignal(SIGVTALRM, onTick);
  constexpr timeval kTick = {.tv_usec = 4000};
  const itimerval timer = {kTick, kTick};
  ::setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

void noteInterruption(const ucontext_t &context) {
  const auto stackPointer = static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RSP]);
  const std::uintptr_t signalStack = addressOf(context.uc_stack.ss_sp);
  if (!Range{signalStack, signalStack + context.uc_stack.ss_size}.contains(stackPointer))
    thisThread.interruptedAt = stackPointer;
}

void handleCrashes() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    handleSignal(signal, onCrash);
  // The call that causes one of these fails too, and that is dealt with.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

SignalStack::SignalStack() : memory_(mapAnywhere(kSignalStackSize)) {
  protect({addressOf(memory_), addressOf(memory_) + kPageSize}, PROT_NONE);
  const stack_t stack = {.ss_sp = memory_, .ss_size = kSignalStackSize};
  if (::sigaltstack(&stack, nullptr) != 0)
    os::throwSystemError("cannot set a signal stack");
}

SignalStack::~SignalStack() {
  const stack_t none = {.ss_flags = SS_DISABLE};
  ::sigaltstack(&none, nullptr);
  ::munmap(memory_, kSignalStackSize);
}

} // namespace allele::probes

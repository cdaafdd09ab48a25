#include "runtime/probes/Syscalls.h"

#include "runtime/os/Descriptor.h"
#include "runtime/probes/Chance.h"
#include "runtime/probes/Descriptors.h"
#include "runtime/probes/ProcessState.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Signals.h"
#include "runtime/probes/Snapshot.h"
#include "runtime/probes/Variation.h"

#include <algorithm>
#include <cerrno>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

namespace allele::probes {
namespace {

using std::chrono::nanoseconds;

constexpr std::uint64_t kFuelPerCall = 200;

[[noreturn]] void waitForEver() {
  endRun(Ending::OutOfFuel, "waits for ever");
}

/// libc's own heap makes these whenever it happens to need to, so they must cost nothing and always work.
std::optional<long> serveMemoryCall(long call, Arguments arguments) {
  switch (call) {
  case SYS_mmap:
    if ((arguments[3] & MAP_ANONYMOUS) == 0)
      arguments[4] = lookUpDescriptor(static_cast<int>(arguments[4])).real;
    [[fallthrough]];
  case SYS_brk:
  case SYS_munmap:
  case SYS_mremap:
  case SYS_mprotect:
  case SYS_madvise:
  case SYS_msync:
  case SYS_sysinfo:
    return askKernel(call, arguments);
  default:
    return std::nullopt;
  }
}

long sleepFor(nanoseconds duration) {
  // Other threads need the time in which to run.
  if (current.hasThreads && duration <= sleepLeft()) {
    const timespec time = toTimespec(duration);
    askKernel(SYS_nanosleep, {addressOf(&time)});
  }
  passTime(duration);
  return 0;
}

long sleepUntilOrFor(clockid_t clock, bool isDeadline, std::uintptr_t argument) {
  if (argument == 0)
    waitForEver();
  const timespec &time = *pointerTo<timespec>(argument);
  if (time.tv_sec < 0 || time.tv_nsec < 0 || time.tv_nsec >= std::nano::den)
    return -EINVAL;
  return sleepFor(isDeadline ? timeUntil(clock, time) : toDuration(time));
}

long serveFutex(Arguments arguments) {
  const int operation = static_cast<int>(arguments[1]) & FUTEX_CMD_MASK;
  if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
    return askKernel(SYS_futex, arguments);
  if (*pointerTo<std::uint32_t>(arguments[0]) != static_cast<std::uint32_t>(arguments[2]))
    return -EAGAIN;
  const auto *timeout = pointerTo<timespec>(arguments[3]);
  if (timeout == nullptr && !current.hasThreads)
    waitForEver();
  if (timeout == nullptr)
    return askKernel(SYS_futex, arguments);

  // A deadline is on the subject's clock, which the kernel does not share.
  const clockid_t clock = (arguments[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  const nanoseconds duration = operation == FUTEX_WAIT ? toDuration(*timeout) : timeUntil(clock, *timeout);
  if (current.hasThreads) {
    const timespec patience = toTimespec(std::min(duration, sleepLeft()));
    const std::uintptr_t wait = FUTEX_WAIT | (arguments[1] & FUTEX_PRIVATE_FLAG);
    if (const long result = askKernel(SYS_futex, {arguments[0], wait, arguments[2], addressOf(&patience)});
        result != -ETIMEDOUT)
      return result;
  }
  passTime(duration);
  return -ETIMEDOUT;
}

std::optional<long> serveTimeCall(long call, const Arguments &arguments) {
  const auto first = static_cast<int>(arguments[0]);
  switch (call) {
  case SYS_nanosleep:
    return sleepUntilOrFor(CLOCK_MONOTONIC, false, arguments[0]);
  case SYS_clock_nanosleep:
    return sleepUntilOrFor(first, (arguments[1] & TIMER_ABSTIME) != 0, arguments[2]);
  case SYS_pselect6:
    if (first != 0)
      return std::nullopt;
    return sleepUntilOrFor(CLOCK_MONOTONIC, false, arguments[4]);
  case SYS_poll:
    if (arguments[1] != 0)
      return std::nullopt;
    if (static_cast<int>(arguments[2]) < 0)
      waitForEver();
    return sleepFor(std::chrono::milliseconds(static_cast<int>(arguments[2])));
  case SYS_pause:
  case SYS_rt_sigsuspend:
    waitForEver();
  case SYS_futex:
    return serveFutex(arguments);
  case SYS_sched_yield:
    return askKernel(call);
  case SYS_clock_gettime:
    *pointerTo<timespec>(arguments[1]) = readClock(first);
    return 0;
  default:
    return std::nullopt;
  }
}

long processId() {
  return 4'000'000 - static_cast<long>(varied(Aspect::Identity, 3'999'000));
}

/// What differs from one machine, user or process to the next.
std::optional<long> serveIdentityCall(long call, const Arguments &arguments) {
  const std::uint32_t variation = current.options.variation;
  switch (call) {
  case SYS_getpid:
  case SYS_getpgrp:
    return processId();
  case SYS_gettid:
    return thisThread.isSecondary ? askKernel(call) : processId();
  case SYS_getppid:
    return processId() - 1;
  case SYS_getuid:
  case SYS_geteuid:
  case SYS_getgid:
  case SYS_getegid:
    return variation == kLowestVariation ? 0 : 1000 + variation;
  case SYS_getrandom:
    fillRandomly(pointerTo(arguments[0]), arguments[1]);
    return arguments[1];
  case SYS_getcwd: {
    const auto length = static_cast<std::size_t>(
        std::snprintf(pointerTo<char>(arguments[0]), arguments[1], "/scratch/%u", variation));
    return length < arguments[1] ? static_cast<long>(length) + 1 : -ERANGE;
  }
  case SYS_uname: {
    const long result = passOn(call, arguments);
    if (result == 0)
      std::snprintf(pointerTo<utsname>(arguments[0])->nodename, sizeof(utsname::nodename), "host%u",
                    variation);
    return result;
  }
  case SYS_prlimit64:
    if (arguments[2] != 0)
      return std::nullopt;
    [[fallthrough]];
  case SYS_sched_getaffinity:
  case SYS_getcpu:
  case SYS_getrusage:
  case SYS_times:
  case SYS_clock_getres:
    return passOn(call, arguments);
  default:
    return std::nullopt;
  }
}

long serveKill(std::uintptr_t target, std::uintptr_t signal) {
  // Without a call of getpid, the number is a stranger's that happens to match.
  if (static_cast<int>(target) != processId() || (current.allEffects & UsedChance) == 0)
    endRun(Ending::Forbidden, "signals another process");
  if (static_cast<int>(signal) == SIGABRT)
    endRun(Ending::Aborted, "abort");
  if (static_cast<int>(signal) != 0)
    endRun(Ending::Forbidden, "signals its own process");
  return 0;
}

long serveProcessCall(long call, const Arguments &arguments) {
  switch (call) {
  case SYS_exit_group:
    endRunByExit(static_cast<int>(arguments[0]));
  case SYS_kill:
    return serveKill(arguments[0], arguments[1]);
  case SYS_tgkill:
    return serveKill(arguments[0], arguments[2]);
  case SYS_rt_sigaction:
    return exchangeSignalAction(static_cast<int>(arguments[0]), pointerTo<SignalAction>(arguments[1]),
                                pointerTo<SignalAction>(arguments[2]));
  case SYS_rt_sigprocmask: // the handlers must stay able to run, and no other signal ever comes
    if (arguments[2] != 0)
      *pointerTo<std::uint64_t>(arguments[2]) = 0;
    return 0;
  case SYS_umask:
    return exchangeCreationMask(static_cast<mode_t>(arguments[0]));
  case SYS_socket:
  case SYS_socketpair:
    endRun(Ending::Forbidden, "opens a socket");
  case SYS_clone:
  case SYS_clone3:
  case SYS_fork:
  case SYS_vfork:
  case SYS_execve:
  case SYS_execveat:
    refuseProcess();
  case SYS_chdir:
  case SYS_fchdir:
    endRun(Ending::Forbidden, "changes the working folder");
  case SYS_symlink:
  case SYS_symlinkat:
    endRun(Ending::Forbidden, "makes a symbolic link");
  default:
    endRun(Ending::Forbidden, "makes a system call that a test may not");
  }
}

long serve(long call, const Arguments &arguments) {
  if (const std::optional<long> result = serveMemoryCall(call, arguments))
    return *result;
  spendFuel(kFuelPerCall);
  if (const std::optional<long> result = serveFileCall(call, arguments))
    return *result;
  if (const std::optional<long> result = serveTimeCall(call, arguments))
    return *result;
  if (const std::optional<long> result = serveIdentityCall(call, arguments)) {
    noteEffect(UsedChance);
    return *result;
  }
  return serveProcessCall(call, arguments);
}

void onSyscall(int, siginfo_t *info, void *pointer) {
  auto &context = *static_cast<ucontext_t *>(pointer);
  auto &registers = context.uc_mcontext.gregs;
  const auto value = [&](int index) { return static_cast<std::uintptr_t>(registers[index]); };
  noteInterruption(context);
  const Pause pause;
  const int error = errno;
  registers[REG_RAX] = serve(info->si_syscall, {value(REG_RDI), value(REG_RSI), value(REG_RDX),
                                                value(REG_R10), value(REG_R8), value(REG_R9)});
  errno = error;
}

} // namespace

void monitorSyscalls() {
  static_assert(SYSCALL_DISPATCH_FILTER_ALLOW == 0 && SYSCALL_DISPATCH_FILTER_BLOCK == 1);
  handleSignal(SIGSYS, onSyscall);
  const Range exempt = unmonitoredCode();
  if (::prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, exempt.begin, exempt.size(),
              &thisThread.isSubject) != 0)
    os::throwSystemError("cannot monitor system calls, which needs Linux 5.11 or later");
}

long callDirectly(long call, const Arguments &arguments) {
  const bool isMonitored = thisThread.isSubject;
  const Pause pause;
  const int error = errno;
  const long result = isMonitored ? serve(call, arguments) : askKernel(call, arguments);
  errno = result < 0 ? static_cast<int>(-result) : error;
  return std::max(result, -1L);
}

long passOn(long call, const Arguments &arguments) {
  constexpr std::size_t kLargestStructure = 512;
  for (const std::uintptr_t argument : arguments)
    admitWrites({argument, argument + kLargestStructure});
  const long result = askKernel(call, arguments);
  switch (-result) {
  case EPERM:
  case EACCES:
    endRun(Ending::Forbidden, "does what only some users may");
  case EFBIG:
  case ENOSPC:
  case EDQUOT:
  case EMFILE:
    endRun(Ending::OutOfMemory, "asks too much of the file system");
  case EPIPE:
    endRun(Ending::Forbidden, "writes to a broken pipe");
  default:
    return result;
  }
}

} // namespace allele::probes

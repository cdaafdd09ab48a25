#include "runtime/probes/Kernel.h"

#include "runtime/os/Descriptor.h"

#include <cerrno>
#include <string>
#include <sys/mman.h>
#include <sys/syscall.h>

extern "C" {
long __unmonitoredCall(long call, const std::uintptr_t *arguments);
void __returnFromSignal();
void __unmonitoredEnd();
}

// Unwinders know a signal frame by the exact bytes of __returnFromSignal.
asm(R"(.pushsection allele_probes, "ax"
__unmonitoredCall:
    mov %rdi, %rax
    mov (%rsi), %rdi; mov 16(%rsi), %rdx; mov 24(%rsi), %r10; mov 32(%rsi), %r8; mov 40(%rsi), %r9
    mov 8(%rsi), %rsi
    syscall
    ret
__returnFromSignal:
    movq $15, %rax
    syscall
    hlt
__unmonitoredEnd:
    .popsection)");

namespace allele::probes {
namespace {

constexpr int kLazyPages = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr std::size_t kSignalSetSize = 8;

} // namespace

long askKernel(long call, const Arguments &arguments) {
  return __unmonitoredCall(call, arguments.data());
}

Range unmonitoredCode() {
  return {reinterpret_cast<std::uintptr_t>(__unmonitoredCall),
          reinterpret_cast<std::uintptr_t>(__unmonitoredEnd)};
}

void handleSignal(int signal, void (*handler)(int, siginfo_t *, void *)) {
  // libc's sigaction would return from the handler through code of its own, which is monitored.
  constexpr unsigned long kHasRestorer = 0x04000000;
  const struct {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    void (*restorer)();
    std::uint64_t mask;
  } action = {handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | kHasRestorer, __returnFromSignal, 0};
  const auto number = static_cast<std::uintptr_t>(signal);
  askKernel(SYS_rt_sigaction, {number, addressOf(&action), 0, kSignalSetSize});
  const std::uint64_t set = std::uint64_t{1} << (signal - 1);
  askKernel(SYS_rt_sigprocmask, {SIG_UNBLOCK, addressOf(&set), 0, kSignalSetSize});
}

void dieBySignal(int signal) {
  thisThread.isSubject = false;
  handleSignal(signal, nullptr);
  std::raise(signal);
  askKernel(SYS_exit_group, {128 + static_cast<std::uintptr_t>(signal)});
  __builtin_unreachable();
}

void mapFixed(Range range, int protection, const char *purpose) {
  const Pause pause;
  if (::mmap(pointerTo(range.begin), range.size(), protection, kLazyPages | MAP_FIXED_NOREPLACE, -1, 0) ==
      MAP_FAILED)
    os::throwSystemError(std::string("cannot reserve addresses for ") + purpose + " (is ulimit -v set?)");
  ::madvise(pointerTo(range.begin), range.size(), MADV_NOHUGEPAGE);
  ::madvise(pointerTo(range.begin), range.size(), MADV_DONTDUMP);
}

std::byte *mapAnywhere(std::size_t size) {
  const Pause pause;
  void *pages = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, kLazyPages, -1, 0);
  if (pages == MAP_FAILED)
    os::throwSystemError("cannot map memory");
  return static_cast<std::byte *>(pages);
}

void protect(Range range, int protection) {
  const Pause pause;
  if (::mprotect(pointerTo(range.begin), range.size(), protection) != 0)
    os::throwSystemError("cannot protect memory");
}

bool isMapped(Range range) {
  // The kernel reads the set before it rejects the operation.
  constexpr std::uintptr_t kNoOperation = ~0U;
  for (std::uintptr_t page = alignDown(range.begin, kPageSize); page < range.end; page += kPageSize)
    if (askKernel(SYS_rt_sigprocmask, {kNoOperation, page + kSignalSetSize, 0, kSignalSetSize}) == -EFAULT)
      return false;
  return true;
}

} // namespace allele::probes

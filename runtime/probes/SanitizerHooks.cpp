// What LLVM's AddressSanitizerPass calls, with __asan_ renamed. Its memcpy family is in
// MemoryInterceptors.cpp.
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"

#include <span>
#include <unwind.h>

using namespace allele::probes;

namespace {

struct GlobalDescription {
  std::uintptr_t start;
  std::size_t size;
  std::size_t sizeWithRedZone;
  std::array<std::uintptr_t, 5> forReports;
};

constexpr std::size_t kAllocaRedZone = 32;

} // namespace

#define ALLELE_ACCESS_HOOKS(SIZE)                                                                            \
  void __allele_asan_report_load##SIZE(std::uintptr_t start) {                                               \
    reportAccess(start, SIZE, Access::Read);                                                                 \
  }                                                                                                          \
  void __allele_asan_report_store##SIZE(std::uintptr_t start) {                                              \
    reportAccess(start, SIZE, Access::Write);                                                                \
  }                                                                                                          \
  void __allele_asan_load##SIZE(const void *start) {                                                         \
    checkRead(start, SIZE);                                                                                  \
  }                                                                                                          \
  void __allele_asan_store##SIZE(const void *start) {                                                        \
    checkWrite(start, SIZE);                                                                                 \
  }

#define ALLELE_SHADOW_HOOK(HEX)                                                                              \
  void __allele_asan_set_shadow_##HEX(void *shadow, std::size_t size) {                                      \
    std::memset(shadow, 0x##HEX, size);                                                                      \
  }

extern "C" {

ALLELE_ACCESS_HOOKS(1)
ALLELE_ACCESS_HOOKS(2)
ALLELE_ACCESS_HOOKS(4)
ALLELE_ACCESS_HOOKS(8)
ALLELE_ACCESS_HOOKS(16)

void __allele_asan_report_load_n(std::uintptr_t start, std::size_t size) {
  reportAccess(start, size, Access::Read);
}
void __allele_asan_report_store_n(std::uintptr_t start, std::size_t size) {
  reportAccess(start, size, Access::Write);
}
void __allele_asan_loadN(const void *start, std::size_t size) {
  checkRead(start, size);
}
void __allele_asan_storeN(const void *start, std::size_t size) {
  checkWrite(start, size);
}

ALLELE_SHADOW_HOOK(00)
ALLELE_SHADOW_HOOK(01)
ALLELE_SHADOW_HOOK(02)
ALLELE_SHADOW_HOOK(03)
ALLELE_SHADOW_HOOK(04)
ALLELE_SHADOW_HOOK(05)
ALLELE_SHADOW_HOOK(06)
ALLELE_SHADOW_HOOK(07)
ALLELE_SHADOW_HOOK(f1)
ALLELE_SHADOW_HOOK(f2)
ALLELE_SHADOW_HOOK(f3)
ALLELE_SHADOW_HOOK(f5)
ALLELE_SHADOW_HOOK(f8)

void __allele_asan_init() {}
void __allele_asan_version_mismatch_check_v8() {}

void __allele_asan_register_globals(const GlobalDescription *globals, std::size_t count) {
  for (const GlobalDescription &global : std::span(globals, count))
    poison({global.start + global.size, global.start + global.sizeWithRedZone}, Poison::GlobalRedZone);
}
void __allele_asan_register_elf_globals(std::uintptr_t *isDone, const GlobalDescription *begin,
                                        const GlobalDescription *end) {
  if (*isDone == 0)
    __allele_asan_register_globals(begin, end - begin);
  *isDone = 1;
}
void __allele_asan_unregister_globals(const GlobalDescription *, std::size_t) {}
void __allele_asan_unregister_elf_globals(std::uintptr_t *, const GlobalDescription *,
                                          const GlobalDescription *) {}

void __allele_asan_poison_stack_memory(std::uintptr_t start, std::size_t size) {
  poison({start, start + size}, Poison::OutOfScope);
}
void __allele_asan_unpoison_stack_memory(std::uintptr_t start, std::size_t size) {
  unpoison(start, size);
}

void __allele_asan_alloca_poison(std::uintptr_t start, std::size_t size) {
  if (size > thisThread.stack.size())
    endRun(Ending::StackOverflow);
  poison({start - kAllocaRedZone, start}, Poison::AllocaLeft);
  poison({start + size, alignUp(start + size, kAllocaRedZone) + kAllocaRedZone}, Poison::AllocaRight);
}
void __allele_asan_allocas_unpoison(std::uintptr_t lowest, std::uintptr_t highest) {
  if (lowest != 0 && lowest <= highest)
    unpoison(lowest, alignDown(highest - lowest, kGranule));
}

void __allele_asan_handle_no_return() {
  unpoisonStack();
}

// Code that is not instrumented throws too, and calls no hook first.
[[gnu::weak]] _Unwind_Reason_Code _Unwind_RaiseException(_Unwind_Exception *exception) {
  static auto *const replaced = replacedFunction<decltype(_Unwind_RaiseException)>("_Unwind_RaiseException");
  constexpr std::uint64_t kFuelPerThrow = 500;
  if (thisThread.isSubject)
    spendFuel(kFuelPerThrow);
  unpoisonStack();
  [[clang::musttail]] return replaced(exception);
}

} // extern "C"

#include "runtime/probes/Shadow.h"

#include "runtime/probes/Kernel.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <sysexits.h>

extern "C" void *__libc_stack_end;

namespace allele::probes {
namespace {

constexpr Range kLowMemory = {0, kShadowOffset};
constexpr Range kHighMemory = {0x1000'7fff'8000, 0x8000'0000'0000};
constexpr std::size_t kDeepestMainStack = 64 << 20;
/// More than any object that a test can have.
constexpr std::size_t kLongestAccess = std::size_t{1} << 30;

Ending endingFor(std::uintptr_t address) {
  const std::int8_t *shadow = shadowOf(address);
  // A granule that is partly usable takes its reason from the next.
  switch (static_cast<Poison>(*shadow > 0 ? shadow[1] : *shadow)) {
  case Poison::HeapRedZone:
    return Ending::HeapOverflow;
  case Poison::Freed:
    return Ending::UseAfterFree;
  case Poison::GlobalRedZone:
    return Ending::GlobalOverflow;
  case Poison::OutOfScope:
    return Ending::UseAfterScope;
  default:
    return Ending::StackBufferOverflow;
  }
}

void mapShadow() {
  try {
    for (const Range memory : {kLowMemory, kHighMemory})
      mapFixed({addressOf(shadowOf(memory.begin)), addressOf(shadowOf(memory.end))}, PROT_READ | PROT_WRITE,
               "shadow memory");
  } catch (const std::exception &error) {
    std::fprintf(stderr, "allele: %s\n", error.what());
    std::_Exit(EX_OSERR);
  }
}

// Before anything else runs. The C++ library calls the subject's instrumented copies of its own templates, so
// instrumented code runs outside tests too.
[[gnu::used, gnu::section(".preinit_array")]] void (*const mapShadowFirst)() = mapShadow;

} // namespace

bool hasShadow(std::uintptr_t address) {
  return kLowMemory.contains(address) || kHighMemory.contains(address);
}

void poison(Range range, Poison reason) {
  if (range.size() == 0)
    return;
  const std::int8_t usableAtEnd = *shadowOf(range.end);
  const bool coversLast = usableAtEnd != 0 && usableAtEnd <= static_cast<int>(range.end % kGranule);
  const std::uintptr_t end = coversLast ? alignUp(range.end, kGranule) : alignDown(range.end, kGranule);
  const std::uintptr_t begin = alignUp(range.begin, kGranule);
  if (begin > end)
    return;
  if (const auto kept = static_cast<std::int8_t>(range.begin % kGranule); kept != 0) {
    std::int8_t &first = *shadowOf(range.begin);
    first = first == 0 ? kept : std::min(first, kept);
  }
  std::memset(shadowOf(begin), static_cast<int>(reason), (end - begin) / kGranule);
}

void unpoisonStack() {
  const std::uintptr_t frame = addressOf(__builtin_frame_address(0));
  const std::uintptr_t mainStackEnd = alignDown(addressOf(__libc_stack_end), kGranule);
  for (const Range stack : {thisThread.stack, Range{mainStackEnd - kDeepestMainStack, mainStackEnd}})
    if (stack.contains(frame))
      unpoison(frame, stack.end - frame);
}

std::optional<std::uintptr_t> firstPoisoned(std::uintptr_t start, std::size_t size) {
  constexpr std::size_t kStride = kGranule * sizeof(std::uint64_t);
  const std::uintptr_t end = start + size;
  for (std::uintptr_t granule = alignDown(start, kGranule); granule < end; granule += kGranule) {
    for (std::uint64_t shadows = 0; granule < end; granule += kStride) {
      std::memcpy(&shadows, shadowOf(granule), sizeof shadows);
      if (shadows != 0) {
        granule += std::countr_zero(shadows) / 8 * kGranule;
        break;
      }
    }
    if (granule >= end)
      break;
    const std::uintptr_t first = std::max(start, granule + std::max<int>(*shadowOf(granule), 0));
    if (first < end)
      return first;
  }
  return std::nullopt;
}

void reportAccess(std::uintptr_t start, std::size_t size, Access access) {
  const std::uintptr_t address = firstPoisoned(start, std::min(size, kLongestAccess)).value_or(start);
  endRunAtAccess(endingFor(address), address, access == Access::Write);
}

void checkLongAccess(std::uintptr_t start, std::size_t size, Access access) {
  if (size == 0 || !current.isActive)
    return;
  if (start < kNullPageEnd)
    endRunAtAccess(Ending::NullDereference, start, access == Access::Write);
  if (const auto address = firstPoisoned(start, std::min(size, kLongestAccess)))
    reportAccess(*address, 1, access);
  if (size > kLongestAccess)
    endRunAtAccess(Ending::WildAccess, start, access == Access::Write);
  spendFuelOnBytes(size);
}

} // namespace allele::probes

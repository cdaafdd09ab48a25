// AddressSanitizer's shadow memory: one byte says how many of eight may be touched, or why none may.
#pragma once

#include "runtime/probes/Run.h"

#include <cstring>
#include <optional>

namespace allele::probes {

inline constexpr std::size_t kGranule = 8;
inline constexpr std::uintptr_t kShadowOffset = 0x7fff8000;
/// Linux maps nothing below this.
inline constexpr std::uintptr_t kNullPageEnd = 1 << 16;

/// The values are fixed by the compiler's instrumentation.
enum class Poison : std::uint8_t {
  AllocaLeft = 0xca,
  AllocaRight = 0xcb,
  OutOfScope = 0xf8,
  GlobalRedZone = 0xf9,
  HeapRedZone = 0xfa,
  Freed = 0xfd,
};

/// Whether the address has a shadow, as those of the shadow itself do not.
bool hasShadow(std::uintptr_t address);

inline std::int8_t *shadowOf(std::uintptr_t address) {
  return pointerTo<std::int8_t>(address / kGranule + kShadowOffset);
}

/// `start` begins a granule. What follows the last byte in its granule becomes unusable.
inline void unpoison(std::uintptr_t start, std::size_t size) {
  std::memset(shadowOf(start), 0, size / kGranule);
  if (size % kGranule != 0)
    *shadowOf(start + size) = static_cast<std::int8_t>(size % kGranule);
}
/// Leaves the bytes on either side as they were, even if some of the range must then stay usable.
void poison(Range range, Poison reason);
/// Forgets the red zones of every frame of this thread, because some of them will not return.
void unpoisonStack();

std::optional<std::uintptr_t> firstPoisoned(std::uintptr_t start, std::size_t size);

inline constexpr std::size_t kNoLimit = SIZE_MAX;

inline std::size_t saturatingProduct(std::size_t count, std::size_t size) {
  std::size_t product = 0;
  return __builtin_mul_overflow(count, size, &product) ? kNoLimit : product;
}

enum class Access : bool { Read, Write };

[[noreturn]] void reportAccess(std::uintptr_t start, std::size_t size, Access access);
void checkLongAccess(std::uintptr_t start, std::size_t size, Access access);

/// Ends the run unless all these bytes may be touched. Long ranges cost fuel.
inline void checkAccess(const void *pointer, std::size_t size, Access access) {
  const std::uintptr_t start = addressOf(pointer);
  if (size - 1 >= 7 * kGranule || start < kNullPageEnd)
    return checkLongAccess(start, size, access);
  // The shadows of all granules but the last fit one word, and must be clear.
  const std::uintptr_t last = start + size - 1;
  std::uint64_t shadows = 0;
  std::memcpy(&shadows, shadowOf(start), sizeof shadows);
  const std::uint64_t beforeLast = (std::uint64_t{1} << 8 * (last / kGranule - start / kGranule)) - 1;
  const std::int8_t usable = *shadowOf(last);
  if ((shadows & beforeLast) != 0 || (usable != 0 && static_cast<int>(last % kGranule) >= usable))
    reportAccess(start, size, access);
}
inline void checkRead(const void *start, std::size_t size) {
  checkAccess(start, size, Access::Read);
}
inline void checkWrite(const void *start, std::size_t size) {
  checkAccess(start, size, Access::Write);
}
/// Returns the length.
inline std::size_t checkString(const char *text) {
  checkRead(text, 1);
  const std::size_t length = std::strlen(text);
  checkRead(text, length + 1);
  return length;
}
/// For a string that needs no terminator if it has `limit` characters.
inline std::size_t checkString(const char *text, std::size_t limit) {
  const std::size_t length = ::strnlen(text, limit);
  checkRead(text, length < limit ? length + 1 : limit);
  return length;
}

} // namespace allele::probes

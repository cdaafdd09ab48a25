// How RunOptions::variation changes the world that the subject sees.
#pragma once

#include "runtime/probes/Run.h"

namespace allele::probes {

inline constexpr std::uint32_t kPlainVariation = 0;
inline constexpr std::uint32_t kLowestVariation = 1;
inline constexpr std::uint32_t kHighestVariation = 2;

/// SplitMix64's output function (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

enum class Aspect : std::uint8_t { Fill, HeapAddress, StackAddress, Date, Tick, Identity, Descriptor };

/// A number below `limit` that only the variation and the aspect decide. It is 0 in the plain world.
inline std::uint64_t varied(Aspect aspect, std::uint64_t limit) {
  const std::uint64_t variation = current.options.variation;
  return variation == kPlainVariation
             ? 0
             : 1 + scramble(variation << 8 | static_cast<unsigned>(aspect)) % (limit - 1);
}

/// `plain`, the two extremes, or `other`.
template <typename T>
T byVariation(T plain, T lowest, T highest, T other) {
  switch (current.options.variation) {
  case kPlainVariation:
    return plain;
  case kLowestVariation:
    return lowest;
  case kHighestVariation:
    return highest;
  default:
    return other;
  }
}

} // namespace allele::probes

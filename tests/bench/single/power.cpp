#include "power.h"

#include <algorithm>
#include <array>
#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  std::array<double, 2> arguments = {};
  std::copy_n(data, std::min(size, sizeof arguments), reinterpret_cast<std::uint8_t *>(arguments.data()));
  __ieee754_pow(arguments[0], arguments[1]);
  return 0;
}

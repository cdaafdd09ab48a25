#include "parse.h"

#include <cstdint>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  cJSON_Delete(cJSON_Parse(std::string(data, data + size).c_str()));
  return 0;
}

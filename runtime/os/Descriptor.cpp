#include "runtime/os/Descriptor.h"

#include <array>
#include <cerrno>
#include <system_error>
#include <unistd.h>

namespace allele::os {

Descriptor::~Descriptor() {
  if (isOpen())
    ::close(number_);
}

std::optional<std::string> Descriptor::readAll() const {
  std::string contents;
  std::array<char, 1 << 16> chunk;
  while (const ssize_t count = TEMP_FAILURE_RETRY(::read(number_, chunk.data(), chunk.size()))) {
    if (count < 0)
      return std::nullopt;
    contents.append(chunk.data(), count);
  }
  return contents;
}

bool Descriptor::writeAll(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()));
    if (count < 0)
      return false;
    bytes.remove_prefix(count);
  }
  return true;
}

void throwSystemError(const std::string &action) {
  throw std::system_error(errno, std::generic_category(), action);
}

} // namespace allele::os

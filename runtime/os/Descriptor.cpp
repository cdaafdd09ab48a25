#include "runtime/os/Descriptor.h"

#include <cerrno>
#include <system_error>
#include <unistd.h>

namespace allele::os {

Descriptor::~Descriptor() {
  if (isOpen())
    ::close(number_);
}

void throwSystemError(const std::string &action) {
  throw std::system_error(errno, std::generic_category(), action);
}

} // namespace allele::os

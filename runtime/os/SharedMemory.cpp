#include "runtime/os/SharedMemory.h"

#include "runtime/os/Descriptor.h"

#include <algorithm>
#include <sys/mman.h>

namespace allele::os {

std::shared_ptr<void> mapSharedPages(std::size_t size) {
  size = std::max<std::size_t>(size, 1);
  void *pages =
      ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED)
    throwSystemError("cannot map " + std::to_string(size) + " bytes of shared memory");
  return {pages, [size](void *start) { ::munmap(start, size); }};
}

} // namespace allele::os

#include "runtime/probes/Allocation.h"

#include "runtime/probes/Arena.h"
#include "runtime/probes/Backtrace.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <malloc.h>
#include <new>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

extern "C" {
void __libc_free(void *memory);
void *__libc_realloc(void *memory, std::size_t size);
}

namespace allele::probes {
namespace {

constinit unsigned allocationsUntilFailure = 0;
constinit std::vector<Range> mappings;
constinit std::size_t keptMappings = 0;

bool isInArena(const void *memory) {
  return kArena.contains(addressOf(memory));
}

/// Counts one of the subject's own calls of malloc, calloc or realloc.
bool mustFail() {
  noteEffect(CalledMalloc);
  if (allocationsUntilFailure == 0)
    return false;
  if (--allocationsUntilFailure != 0)
    return false;
  noteEffect(FailedAllocation);
  errno = ENOMEM;
  return true;
}

/// Libraries that are not instrumented hand the subject memory from libc's heap. Any other address would
/// corrupt that heap, which the runtime shares.
void checkIsLibcs(const void *memory) {
  constexpr std::size_t kIsMappedBit = 2;
  const std::uintptr_t address = addressOf(memory);
  if (address % kDefaultAlignment == 0 && !isInExecutable({address, address}) &&
      isReadable(pointerTo(address - 8), 8)) {
    const std::size_t header = static_cast<const std::size_t *>(memory)[-1];
    if ((header & kIsMappedBit) != 0 ? address % kPageSize == kDefaultAlignment
                                     : address + header <= addressOf(::sbrk(0)) + 1)
      return;
  }
  endRunAtAccess(Ending::BadFree, address, false);
}

void *allocateAligned(std::size_t size, std::size_t alignment, Allocator allocator) {
  if (thisThread.isSubject)
    return allocate(size, alignment, allocator);
  return alignment <= kDefaultAlignment ? std::malloc(size) : ::memalign(alignment, size);
}

void deallocate(void *memory, Allocator allocator, std::optional<std::size_t> size = {}) {
  if (isInArena(memory)) {
    if (current.isActive)
      release(memory, allocator, size);
  } else if (memory != nullptr) {
    if (thisThread.isSubject)
      checkIsLibcs(memory);
    __libc_free(memory);
  }
}

void *reallocate(void *memory, std::size_t size) {
  if (memory == nullptr)
    return allocateOnBehalf(size);
  if (!isInArena(memory) && !thisThread.isSubject)
    return __libc_realloc(memory, size);
  if (!isInArena(memory))
    checkIsLibcs(memory);
  const std::size_t kept = std::min(size, isInArena(memory) ? liveBlock(memory, Allocator::Malloc).size
                                                            : ::malloc_usable_size(memory));
  void *moved = nullptr;
  if (size != 0) {
    moved = allocateOnBehalf(size);
    spendFuelOnBytes(kept);
    std::memcpy(moved, memory, kept);
  }
  deallocate(memory, Allocator::Malloc);
  return moved;
}

void *allocateOrThrow(std::size_t size, std::size_t alignment, Allocator allocator) {
  if (void *memory = allocateAligned(size, alignment, allocator))
    return memory;
  throw std::bad_alloc();
}

void checkIsOwnMapping(void *start, std::size_t size) {
  const ThreadLock lock;
  const auto holds = [&](Range mapping) {
    return mapping.contains(addressOf(start)) && size <= mapping.end - addressOf(start);
  };
  if (std::ranges::none_of(std::span(mappings).subspan(keptMappings), holds))
    endRun(Ending::Forbidden, "changes memory that the test did not map");
}

} // namespace

void resetAllocation() {
  allocationsUntilFailure = 0;
  for (; mappings.size() > keptMappings; mappings.pop_back())
    ::munmap(pointerTo(mappings.back().begin), mappings.back().size());
}

void keepMappings() {
  keptMappings = mappings.size();
}

char *allocateOnBehalf(std::size_t size) {
  return static_cast<char *>(allocateAligned(size, kDefaultAlignment, Allocator::Malloc));
}

char *copyOnBehalf(const char *text, std::size_t length) {
  char *copy = allocateOnBehalf(length + 1);
  std::memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

} // namespace allele::probes

using namespace allele::probes;

extern "C" {

void allele_fail_allocation(unsigned nth) {
  allocationsUntilFailure = nth;
}

void *__allele_malloc(std::size_t size) {
  return mustFail() ? nullptr : allocateOnBehalf(size);
}
void *__allele_realloc(void *memory, std::size_t size) {
  return mustFail() ? nullptr : reallocate(memory, size);
}
void __allele_free(void *memory) {
  deallocate(memory, Allocator::Malloc);
}

void *__allele_calloc(std::size_t count, std::size_t size) {
  const std::size_t total = saturatingProduct(count, size);
  void *memory = __allele_malloc(total);
  if (memory == nullptr)
    return nullptr;
  spendFuelOnBytes(total);
  return std::memset(memory, 0, total);
}

void *__allele_reallocarray(void *memory, std::size_t count, std::size_t size) {
  return reallocate(memory, saturatingProduct(count, size));
}

void *__allele_memalign(std::size_t alignment, std::size_t size) {
  if (!std::has_single_bit(alignment))
    endRun(Ending::Forbidden, "asks for an alignment that the sanitizers refuse");
  return allocateAligned(size, alignment, Allocator::Malloc);
}

void *__allele_aligned_alloc(std::size_t alignment, std::size_t size) {
  if (alignment != 0 && size % alignment != 0)
    endRun(Ending::Forbidden, "asks aligned_alloc for a size that the sanitizers refuse");
  return __allele_memalign(alignment, size);
}

int __allele_posix_memalign(void **result, std::size_t alignment, std::size_t size) {
  checkWrite(static_cast<void *>(result), sizeof *result);
  *result = __allele_memalign(alignment < sizeof(void *) ? 0 : alignment, size);
  return 0;
}

void *__allele_valloc(std::size_t size) {
  return __allele_memalign(kPageSize, size);
}

std::size_t __allele_malloc_usable_size(void *memory) {
  noteEffect(UsedChance); // each allocator has its own answer
  if (!isInArena(memory))
    return ::malloc_usable_size(memory);
  return liveBlock(memory, Allocator::Malloc).size;
}

void *__allele_mmap(void *wanted, std::size_t size, int protection, int flags, int file, off_t offset) {
  const ThreadLock lock;
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0) {
    checkIsOwnMapping(wanted, size);
    return ::mmap(wanted, size, protection, flags, file, offset);
  }
  chargeMemory(size);
  void *start = ::mmap(nullptr, size, protection, flags, file, offset);
  const Pause pause;
  if (start != MAP_FAILED)
    mappings.push_back({addressOf(start), addressOf(start) + alignUp(size, kPageSize)});
  return start;
}
[[gnu::alias("__allele_mmap")]] decltype(__allele_mmap) __allele_mmap64;

int __allele_mprotect(void *start, std::size_t size, int protection) {
  checkIsOwnMapping(start, size);
  return ::mprotect(start, size, protection);
}

// The addresses stay reserved until the reset, so that nothing of the runtime's can move in.
int __allele_munmap(void *start, std::size_t size) {
  if (size != 0)
    return __allele_mprotect(start, size, PROT_NONE);
  errno = EINVAL;
  return -1;
}

int __allele_madvise(void *start, std::size_t size, int advice) {
  checkIsOwnMapping(start, size);
  return ::madvise(start, size, advice);
}

// Libraries that are not instrumented free and grow what the subject allocated. These definitions and the
// ones below are weak, because a subject may have its own.
[[gnu::weak]] void free(void *memory) noexcept {
  if (isInArena(memory))
    deallocate(memory, Allocator::Malloc);
  else
    __libc_free(memory);
}

[[gnu::weak]] void *realloc(void *memory, std::size_t size) noexcept {
  return isInArena(memory) ? reallocate(memory, size) : __libc_realloc(memory, size);
}

} // extern "C"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ALLELE_REPLACE_OPERATORS(NEW, DELETE, ALLOCATOR)                                                     \
  [[gnu::weak]] void *operator NEW(std::size_t size) {                                                       \
    return allocateOrThrow(size, kDefaultAlignment, ALLOCATOR);                                              \
  }                                                                                                          \
  [[gnu::weak]] void *operator NEW(std::size_t size, std::align_val_t alignment) {                           \
    return allocateOrThrow(size, static_cast<std::size_t>(alignment), ALLOCATOR);                            \
  }                                                                                                          \
  [[gnu::weak]] void operator DELETE(void *memory) noexcept {                                                \
    deallocate(memory, ALLOCATOR);                                                                           \
  }                                                                                                          \
  [[gnu::weak]] void operator DELETE(void *memory, std::align_val_t) noexcept {                              \
    deallocate(memory, ALLOCATOR);                                                                           \
  }                                                                                                          \
  [[gnu::weak]] void operator DELETE(void *memory, std::size_t size) noexcept {                              \
    deallocate(memory, ALLOCATOR, size);                                                                     \
  }                                                                                                          \
  [[gnu::weak]] void operator DELETE(void *memory, std::size_t size, std::align_val_t) noexcept {            \
    deallocate(memory, ALLOCATOR, size);                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

// The library's nothrow forms call these.
ALLELE_REPLACE_OPERATORS(new, delete, Allocator::New)
ALLELE_REPLACE_OPERATORS(new[], delete[], Allocator::NewArray)

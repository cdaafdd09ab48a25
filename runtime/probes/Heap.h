// The subject's heap: a bump arena at a fixed address, with red zones, that never reuses memory within a run.
#pragma once

#include "runtime/probes/Machine.h"

#include <cstddef>
#include <cstdint>
#include <span>

namespace allele::probes {

enum class Allocator : std::uint8_t { Test, Malloc, New, NewArray };

struct Block {
  std::byte *start = nullptr;
  std::uint32_t size = 0;
  Allocator allocator = Allocator::Test;
  bool isFreed = false;
  Stack allocatedAt = {}; // in an audit only
};

/// Memory for the test's own variables, which the subject may not free. Not initialised.
void *allocateForTest(std::size_t size, std::size_t alignment);

/// The blocks allocated by the current or latest run, in order of time and of address.
std::span<const Block> blocks();
/// The block among those that holds `address`, or whose red zone does; null if there is none.
const Block *blockAt(const void *address);
/// How many of them are not yet freed, the test's own apart.
std::size_t liveBlockCount();

/// Whether subject code could read these bytes: mapped, and neither freed nor a red zone. Takes any address.
bool isReadable(const void *start, std::size_t size);

/// Where pointers to blocks may rest between tests: the subject's globals and thread-locals, and what its
/// static constructors allocated.
std::span<const std::span<const std::byte>> staticMemory();

} // namespace allele::probes

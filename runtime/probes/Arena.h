// The inside of Heap.h: allocation for the subject, and the arena's life between runs.
#pragma once

#include "runtime/probes/Heap.h"
#include "runtime/probes/Run.h"

#include <optional>

namespace allele::probes {

/// It starts where a small shift takes an address that is cut to 32 bits from one extreme to the other.
inline constexpr Range kArena = {0x6000'fffc'0000, 0x6001'4000'0000};
inline constexpr std::size_t kDefaultAlignment = 16;

void mapArena();
/// Makes what is allocated so far part of the state that every run starts from. Returns its memory.
std::span<std::byte> keepBlocks();
bool wasKeptBlockFreed();
void resetArena();

/// Ends the run if that is more than a test should have.
void *allocate(std::size_t size, std::size_t alignment, Allocator allocator);
/// These two end the run unless `allocator` gave that address, and it is not yet freed.
const Block &liveBlock(const void *start, Allocator allocator);
void release(const void *start, Allocator allocator, std::optional<std::size_t> expectedSize = {});

/// Ends the run if the memory cannot be had, as a mapping or otherwise.
void chargeMemory(std::size_t size);

} // namespace allele::probes

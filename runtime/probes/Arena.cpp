#include "runtime/probes/Arena.h"

#include "runtime/probes/Backtrace.h"
#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Variation.h"

#include <algorithm>
#include <sys/mman.h>
#include <vector>

namespace allele::probes {
namespace {

constexpr std::size_t kLargestRequest = 32 << 20;
constexpr std::size_t kMostPerRun = 64 << 20;
constexpr std::size_t kLeastRedZone = 64;
constexpr std::size_t kMostBlocks = 2 * (kMostPerRun / kLeastRedZone); // a run's, and the constructors'
constexpr std::size_t kCommitStep = 256 << 10;
constexpr std::size_t kCheapFill = 256;

/// Written just before each block. The subject can overwrite it through libc, so it is only a hint.
using BlockIndex = std::uint32_t;

struct State {
  Block *table = nullptr;
  std::size_t count = 0;
  std::size_t keptCount = 0;
  std::size_t liveCount = 0;
  std::size_t charged = 0;
  std::uintptr_t keptEnd = kArena.begin;
  std::uintptr_t runBegin = kArena.begin;
  std::uintptr_t blockEnd = kArena.begin;
  std::uintptr_t redZoneEnd = kArena.begin;
  /// Beyond this the arena is neither accessible nor poisoned, which keeps starting a worker cheap.
  std::uintptr_t committedEnd = kArena.begin;
  std::vector<BlockIndex> freedKeptBlocks;
};
constinit State arena;

/// At least the stock allocator's red zone, plus the slack of its size classes.
std::size_t redZoneFor(std::size_t size) {
  // An audit catches accesses that would leap a red zone into a neighbour, while that stays cheap.
  constexpr std::size_t kAuditExtra = 2048;
  constexpr std::size_t kMostWithExtra = 1024;
  const bool hasExtra = current.options.isAudit && arena.count - arena.keptCount < kMostWithExtra;
  return kLeastRedZone + size / 3 + (hasExtra ? kAuditExtra : 0);
}

void commitUpTo(std::uintptr_t address) {
  if (address > kArena.end)
    endRun(Ending::OutOfMemory);
  const Range added = {arena.committedEnd, alignUp(address, kCommitStep)};
  protect(added, PROT_READ | PROT_WRITE);
  poison(added, Poison::HeapRedZone);
  arena.committedEnd = added.end;
}

Block *find(const void *start) {
  const std::uintptr_t address = addressOf(start);
  if (address % kDefaultAlignment != 0 || address <= kArena.begin || address >= arena.committedEnd)
    return nullptr;
  const BlockIndex hint = static_cast<const BlockIndex *>(start)[-1];
  if (hint < arena.count && arena.table[hint].start == start)
    return &arena.table[hint];
  const std::span all(arena.table, arena.count);
  const auto block = std::ranges::lower_bound(all, static_cast<const std::byte *>(start), {}, &Block::start);
  return block != all.end() && block->start == start ? &*block : nullptr;
}

Block &findLive(const void *start, Allocator allocator) {
  Block *block = find(start);
  if (block == nullptr || block->isFreed || block->allocator != allocator)
    endRunAtAccess(Ending::BadFree, addressOf(start), false);
  return *block;
}

bool isOnLiveStack(Range range) {
  const std::uintptr_t frame = addressOf(__builtin_frame_address(0));
  return kTestStack.contains(frame) && range.begin >= frame && range.end <= kTestStack.end;
}

} // namespace

void mapArena() {
  mapFixed(kArena, PROT_NONE, "the subject's heap");
  arena.table = reinterpret_cast<Block *>(mapAnywhere(kMostBlocks * sizeof(Block)));
}

std::span<std::byte> keepBlocks() {
  arena.keptCount = arena.count;
  arena.freedKeptBlocks.reserve(arena.keptCount);
  const std::span memory(pointerTo(kArena.begin), arena.blockEnd - kArena.begin);
  arena.keptEnd = arena.runBegin = arena.blockEnd = alignUp(arena.redZoneEnd, kDefaultAlignment);
  return memory;
}

bool wasKeptBlockFreed() {
  return !arena.freedKeptBlocks.empty();
}

void resetArena() {
  for (const BlockIndex index : arena.freedKeptBlocks) {
    Block &block = arena.table[index];
    block.isFreed = false;
    unpoison(addressOf(block.start), block.size);
  }
  arena.freedKeptBlocks.clear();
  poison({arena.runBegin, alignUp(arena.blockEnd, kGranule)}, Poison::HeapRedZone);

  constexpr std::size_t kShifts = (512 << 10) / kDefaultAlignment;
  const std::size_t shift = varied(Aspect::HeapAddress, kShifts);
  arena.runBegin = arena.keptEnd + byVariation<std::size_t>(0, shift, kShifts - 1, shift) * kDefaultAlignment;
  arena.blockEnd = arena.redZoneEnd = arena.runBegin;
  arena.count = arena.keptCount;
  arena.liveCount = arena.charged = 0;
}

void chargeMemory(std::size_t size) {
  arena.charged += size + kLeastRedZone;
  if (size > kLargestRequest || arena.charged > kMostPerRun)
    endRun(Ending::OutOfMemory);
  constexpr std::size_t kBytesPerFuel = 256; // only the shadow is written
  spendFuel(1 + size / kBytesPerFuel);
}

void *allocate(std::size_t size, std::size_t alignment, Allocator allocator) {
  const ThreadLock lock;
  if (alignment > kLargestRequest)
    endRun(Ending::OutOfMemory);
  chargeMemory(size);
  const std::size_t redZone = redZoneFor(size);
  const std::uintptr_t start =
      alignUp(std::max(arena.redZoneEnd, arena.blockEnd + redZone), std::max(alignment, kDefaultAlignment));
  if (const std::uintptr_t needed = start + size + redZone + kPageSize; needed > arena.committedEnd)
    commitUpTo(needed);
  arena.blockEnd = start + size;
  arena.redZoneEnd = arena.blockEnd + redZone;

  Block &block = arena.table[arena.count];
  block = {pointerTo(start), static_cast<std::uint32_t>(size), allocator};
  pointerTo<BlockIndex>(start)[-1] = static_cast<BlockIndex>(arena.count++);
  arena.liveCount += allocator == Allocator::Test ? 0 : 1;
  unpoison(start, size);
  if (current.options.isAudit) {
    std::memset(block.start, __allele_fill, size);
    block.allocatedAt = stackOfCaller();
  } else {
    std::memset(block.start, __allele_fill, std::min(size, kCheapFill));
  }
  return block.start;
}

const Block &liveBlock(const void *start, Allocator allocator) {
  const ThreadLock lock;
  return findLive(start, allocator);
}

void release(const void *start, Allocator allocator, std::optional<std::size_t> expectedSize) {
  const ThreadLock lock;
  Block &block = findLive(start, allocator);
  if (expectedSize.value_or(block.size) != block.size)
    endRunAtAccess(Ending::BadFree, addressOf(start), false);
  if (const auto index = static_cast<BlockIndex>(&block - arena.table); index < arena.keptCount)
    arena.freedKeptBlocks.push_back(index);
  else
    --arena.liveCount;
  block.isFreed = true;
  std::memset(shadowOf(addressOf(start)), static_cast<int>(Poison::Freed),
              alignUp(block.size, kGranule) / kGranule);
}

void *allocateForTest(std::size_t size, std::size_t alignment) {
  return allocate(size, alignment, Allocator::Test);
}

std::span<const Block> blocks() {
  return {arena.table + arena.keptCount, arena.count - arena.keptCount};
}

const Block *blockAt(const void *address) {
  const std::span<const Block> all = blocks();
  if (all.empty() || !Range{arena.runBegin, arena.redZoneEnd}.contains(addressOf(address)))
    return nullptr;
  const auto *byte = static_cast<const std::byte *>(address);
  const auto next = std::ranges::upper_bound(all, byte, {}, &Block::start);
  if (next == all.begin())
    return &*next;
  const Block &previous = next[-1];
  const bool isNearerNext = next != all.end() && next->start - byte < byte - (previous.start + previous.size);
  return isNearerNext ? &*next : &previous;
}

std::size_t liveBlockCount() {
  return arena.liveCount;
}

bool isReadable(const void *start, std::size_t size) {
  const Range range = {addressOf(start), addressOf(start) + size};
  if (size == 0)
    return true;
  if (range.begin < kNullPageEnd || range.end < range.begin || !hasShadow(range.begin) ||
      !hasShadow(range.end - 1))
    return false;
  bool exists = false;
  if (kArena.contains(range.begin))
    exists = range.end <= arena.committedEnd;
  else if (kTestStack.contains(range.begin))
    exists = isOnLiveStack(range);
  else
    exists = isInExecutable(range) || isMapped(range);
  return exists && !firstPoisoned(range.begin, size);
}

} // namespace allele::probes

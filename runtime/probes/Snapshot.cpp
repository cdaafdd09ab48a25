#include "runtime/probes/Snapshot.h"

#include "runtime/probes/Heap.h"
#include "runtime/probes/Kernel.h"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <sys/mman.h>
#include <vector>

namespace allele::probes {
namespace {

constexpr std::size_t kLargestPlainCopy = 2 * kPageSize;

struct Copy {
  std::byte *live;
  std::byte *saved;
  std::size_t size;

  void save() const { std::memcpy(saved, live, size); }
  void restore() const { std::memcpy(live, saved, size); }
  bool differs() const { return std::memcmp(live, saved, size) != 0; }
};

/// Whole pages, in chunks that are saved when they are first written to.
class WatchedPages {
public:
  explicit WatchedPages(Range pages)
      : pages_(pages), chunkSize_(alignUp(pages.size() / kMostChunks + 1, kPageSize)),
        saved_(mapAnywhere(pages.size())) {
    written_.reserve(kMostChunks);
    protect(pages_, PROT_READ);
  }

  bool admitWrites(Range range) {
    if (range.end <= pages_.begin || range.begin >= pages_.end)
      return false;
    const ThreadLock lock;
    const std::size_t end = std::min(range.end, pages_.end) - pages_.begin;
    for (std::size_t index = (std::max(range.begin, pages_.begin) - pages_.begin) / chunkSize_;
         index * chunkSize_ < end; ++index) {
      if (isWritten_[index])
        continue;
      const std::size_t offset = index * chunkSize_;
      const Copy chunk = {pointerTo(pages_.begin + offset), saved_ + offset,
                          std::min(chunkSize_, pages_.size() - offset)};
      chunk.save();
      written_.push_back(chunk);
      isWritten_[index] = true;
      protect({addressOf(chunk.live), addressOf(chunk.live) + chunk.size}, PROT_READ | PROT_WRITE);
    }
    return true;
  }

  void restore() {
    for (const Copy &chunk : written_)
      chunk.restore();
    // Pages that only some old run wrote to must not be copied for ever. A fault costs about a hundred
    // copies.
    constexpr unsigned kRestoresPerWatch = 1024;
    if (!written_.empty() && ++restores_ % kRestoresPerWatch == 0) {
      written_.clear();
      isWritten_.reset();
      protect(pages_, PROT_READ);
    }
  }

  bool differs() const { return std::ranges::any_of(written_, &Copy::differs); }

private:
  static constexpr std::size_t kMostChunks = 4096; // each can become a mapping, of which the kernel has few

  Range pages_;
  std::size_t chunkSize_;
  std::byte *saved_;
  std::vector<Copy> written_;
  std::bitset<kMostChunks> isWritten_;
  unsigned restores_ = 0;
};

constinit std::vector<Copy> copies;
constinit std::vector<WatchedPages> watched;
constinit std::vector<std::span<const std::byte>> regions;

void rememberByCopy(Range range) {
  if (range.size() != 0)
    copies.emplace_back(pointerTo(range.begin), new std::byte[range.size()], range.size()).save();
}

} // namespace

void rememberMemory(std::span<std::byte> region) {
  regions.emplace_back(region);
  const Range range = {addressOf(region.data()), addressOf(region.data()) + region.size()};
  if (range.size() <= kLargestPlainCopy)
    return rememberByCopy(range);
  const Range pages = {alignUp(range.begin, kPageSize), alignDown(range.end, kPageSize)};
  rememberByCopy({range.begin, pages.begin});
  rememberByCopy({pages.end, range.end});
  watched.emplace_back(pages);
}

void restoreMemory() {
  for (const Copy &copy : copies)
    copy.restore();
  for (WatchedPages &pages : watched)
    pages.restore();
}

bool hasMemoryChanged() {
  return std::ranges::any_of(copies, &Copy::differs) || std::ranges::any_of(watched, &WatchedPages::differs);
}

bool admitWrites(Range range) {
  bool wasWatched = false;
  for (WatchedPages &pages : watched)
    wasWatched |= pages.admitWrites(range);
  return wasWatched;
}

std::span<const std::span<const std::byte>> staticMemory() {
  return regions;
}

} // namespace allele::probes

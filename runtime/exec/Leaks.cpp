#include "runtime/exec/Leaks.h"

#include "runtime/probes/Heap.h"

#include <cstring>

namespace allele::exec {
namespace {

using probes::Block;
using sequence::NodeId;
using sequence::NodeKind;

bool isLive(const Block &block) {
  return !block.isFreed && block.allocator != probes::Allocator::Test;
}

/// Calls `visit` with the index of each live block that a word of `memory` points into.
template <class Visit>
void forEachPointee(std::span<const std::byte> memory, Visit visit) {
  const std::span<const Block> blocks = probes::blocks();
  const std::byte *lowest = blocks.front().start;
  const std::byte *highest = blocks.back().start + blocks.back().size;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory.data()) % sizeof(void *);
  for (std::size_t offset = skipped; offset + sizeof(void *) <= memory.size(); offset += sizeof(void *)) {
    const std::byte *pointer = nullptr;
    std::memcpy(static_cast<void *>(&pointer), &memory[offset], sizeof pointer);
    if (pointer < lowest || pointer > highest)
      continue;
    const Block *block = probes::blockAt(pointer);
    if (block && isLive(*block) && pointer >= block->start &&
        pointer < block->start + std::max(block->size, 1U))
      visit(static_cast<std::size_t>(block - blocks.data()));
  }
}

std::vector<bool> findLeakedBlocks() {
  const std::span<const Block> blocks = probes::blocks();
  std::vector<bool> isLeaked(blocks.size());
  std::transform(blocks.begin(), blocks.end(), isLeaked.begin(), isLive);
  std::vector<std::span<const std::byte>> pending(probes::staticMemory().begin(),
                                                  probes::staticMemory().end());
  while (!pending.empty()) {
    const std::span<const std::byte> memory = pending.back();
    pending.pop_back();
    forEachPointee(memory, [&](std::size_t index) {
      if (isLeaked[index])
        pending.emplace_back(blocks[index].start, blocks[index].size);
      isLeaked[index] = false;
    });
  }
  return isLeaked;
}

} // namespace

void findLeaks(const Evaluator &evaluator, sequence::Execution &execution) {
  if (probes::liveBlockCount() == 0)
    return;
  const std::span<const Block> blocks = probes::blocks();
  const std::vector<bool> isLeaked = findLeakedBlocks();
  execution.leakedBlocks = std::ranges::count(isLeaked, true);
  if (execution.leakedBlocks == 0)
    return;
  execution.verdict = sequence::Verdict::Failed;
  execution.failure = {.group = model::FailureClass::Leak,
                       .kind = "leak",
                       .stack = blocks[std::ranges::find(isLeaked, true) - isLeaked.begin()].allocatedAt};

  const sequence::Test &test = evaluator.test();
  for (const NodeId id : test.nodes.ids()) {
    const NodeKind kind = test[id].kind;
    const Block *block = evaluator.isAlive(id) ? probes::blockAt(evaluator.objectOf(id)) : nullptr;
    if (!block || (kind != NodeKind::Call && kind != NodeKind::Output && kind != NodeKind::Aggregate &&
                   kind != NodeKind::List))
      continue;
    bool holds = isLeaked[block - blocks.data()];
    if (block->allocator == probes::Allocator::Test)
      forEachPointee({block->start, block->size}, [&](std::size_t index) { holds |= isLeaked[index]; });
    if (holds)
      execution.leakHolders.push_back(id);
  }
}

} // namespace allele::exec

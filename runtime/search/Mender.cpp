#include "runtime/search/Mender.h"

#include <algorithm>

namespace allele::search {
namespace {

using sequence::Comparison;
using sequence::ComparisonKind;

constexpr std::size_t kLookBack = 6;
constexpr std::size_t kMostRepairs = 3;
constexpr std::size_t kLongestKeyword = 24;

bool isUnmet(const model::Program &program, const Comparison &comparison) {
  if (comparison.kind == ComparisonKind::Bytes)
    return comparison.lhsBytes() != comparison.rhsBytes();
  return comparison.kind == ComparisonKind::Integer && program.sites[comparison.site].isEquality &&
         comparison.lhs[0] != comparison.rhs[0];
}

} // namespace

template <class Fits>
std::optional<Patch> Mender::findPatch(const sequence::Test &test, const Anatomy &anatomy,
                                       std::size_t skipped, const std::optional<Patch> &previous, Fits fits) {
  for (const Comparison &comparison :
       judge_.comparisons() | std::views::reverse | std::views::drop(skipped) | std::views::take(kLookBack)) {
    if (!isUnmet(program_, comparison))
      continue;
    std::optional<Patch> chosen;
    std::size_t seen = 0;
    for (const Patch &patch : copier_.findPatches(test, anatomy, comparison)) {
      if (previous && previous->size != 0 && patch.node == previous->node &&
          patch.offset == previous->offset + previous->size)
        return patch;
      if (fits(patch) && random_.oneIn(++seen))
        chosen = patch;
    }
    if (chosen)
      return chosen;
  }
  return std::nullopt;
}

void Mender::chase(sequence::Test &test, const Anatomy &anatomy, model::SiteId site) {
  std::optional<Patch> previous;
  for (std::size_t round = 0; round < kLongestKeyword; ++round) {
    judge_.trace(test, site);
    const std::size_t skipped = random_.oneIn(4) ? random_.below(kLookBack) : 0;
    const std::optional<Patch> next =
        findPatch(test, anatomy, skipped, previous, [](const Patch &) { return true; });
    const bool isSpelling =
        next && previous && next->node == previous->node && next->offset > previous->offset;
    if (!next || (round >= kMostRepairs && !isSpelling))
      return;
    copier_.apply(test, anatomy, *next);
    previous = next;
  }
}

std::uint64_t Mender::restore(sequence::Test &test, const Anatomy &anatomy, model::SiteId site,
                              sequence::NodeId moved) {
  std::optional<Patch> previous;
  for (std::size_t round = 0;; ++round) {
    const std::uint64_t distance = judge_.trace(test, site);
    if (distance != Judge::kUnreached || round == kMostRepairs)
      return distance;
    previous = findPatch(test, anatomy, 0, std::nullopt, [&](const Patch &patch) {
      // Putting a number back would undo the move. In an array, the sum lies beside what was moved.
      return test[patch.node].kind == sequence::NodeKind::Buffer ||
             (patch.node != moved && (!previous || patch.node != previous->node));
    });
    if (!previous)
      return distance;
    copier_.apply(test, anatomy, *previous);
  }
}

} // namespace allele::search

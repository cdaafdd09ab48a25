#include "runtime/search/NegativeSelection.h"

#include <algorithm>

namespace allele::search {
namespace {

constexpr std::size_t kGeneration = 100;
constexpr std::size_t kCandidates = 3 * kGeneration;
/// A candidate that differs from some self in no more bits than this is rejected.
constexpr std::size_t kRadius = 1;
/// Older ones are forgotten, so that a generation costs the same late as early.
constexpr std::size_t kMostSelves = 1000;

} // namespace

NegativeSelection::Pattern NegativeSelection::patternOf(const sequence::Test &test) const {
  Pattern pattern;
  std::size_t place = 0;
  const auto add = [&](const void *data, std::size_t size) {
    for (const unsigned char byte : std::span(static_cast<const unsigned char *>(data), size))
      pattern ^= Pattern(byte) << 8 * (place++ % (pattern.size() / 8));
  };
  for (const sequence::NodeId id : test.nodes.ids()) {
    const sequence::Node &node = test[id];
    if (node.kind == sequence::NodeKind::Scalar)
      add(&node.bits, program_.types[node.type].size);
    if (node.kind == sequence::NodeKind::Buffer)
      add(test.bytes(id).data(), node.size);
    if (node.kind == sequence::NodeKind::Call)
      add(&node.callable, 2);
  }
  return pattern;
}

void NegativeSelection::makeGeneration() {
  struct Candidate {
    sequence::Test test;
    Pattern pattern;
    std::size_t distance = SIZE_MAX;

    void compareWith(const Pattern &self) { distance = std::min(distance, (pattern ^ self).count()); }
  };
  std::vector<Candidate> candidates(kCandidates);
  for (Candidate &candidate : candidates) {
    mutator_.drawTest(candidate.test, 1 + random_.logarithmic(2));
    candidate.pattern = patternOf(candidate.test);
    for (const Pattern &self : self_)
      candidate.compareWith(self);
  }
  while (detectors_.size() < kGeneration) {
    Candidate &farthest = *std::ranges::max_element(candidates, {}, &Candidate::distance);
    if (farthest.distance <= kRadius)
      break;
    detectors_.insert(detectors_.begin(), farthest.test);
    self_.push_back(farthest.pattern);
    for (Candidate &candidate : candidates)
      candidate.compareWith(self_.back());
  }
  // In a small space the self set comes to cover all, the rare inputs that it lacks included.
  const std::size_t kept = detectors_.empty() ? 0 : std::min(self_.size(), kMostSelves);
  self_.erase(self_.begin(), self_.end() - static_cast<std::ptrdiff_t>(kept));
}

sequence::Test NegativeSelection::next() {
  while (detectors_.empty())
    makeGeneration();
  sequence::Test test = std::move(detectors_.back());
  detectors_.pop_back();
  return test;
}

} // namespace allele::search

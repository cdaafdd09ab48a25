#include "runtime/search/Guidance.h"

#include <algorithm>
#include <cmath>

namespace allele::search {
namespace {

/// The published ranking is no better than chance, so it gets only this share of the choices.
constexpr std::size_t kGuidedPercent = 20;
constexpr std::size_t kMostVariables = 256;
/// Farther callers change the variable too, but hardly on purpose.
constexpr std::size_t kEntryPointsPerWriter = 2;

} // namespace

Guidance::Guidance(const model::Program &program, const CallGraph &calls,
                   std::span<const model::VertexId> ranking) {
  for (const model::VertexId variable : ranking) {
    std::vector<model::CallableId> writers;
    for (const model::FunctionId function : calls.writersOf(variable))
      for (const model::CallableId callable : calls.entryPointsOf(function, kEntryPointsPerWriter))
        // A constructor writes every field, and so tells none from another.
        if (program.callables[callable].kind != model::CallableKind::Constructor ||
            !program.callables[callable].parameters.empty())
          writers.push_back(callable);
    if (writers.empty())
      continue;
    writers_.push_back(std::move(writers));
    cumulativeWeights_.push_back((cumulativeWeights_.empty() ? 0 : cumulativeWeights_.back()) +
                                 1.0 / static_cast<double>(writers_.size()));
    if (writers_.size() == kMostVariables)
      break;
  }
}

model::CallableId Guidance::suggest(Random &random) const {
  if (writers_.empty() || !random.percent(kGuidedPercent))
    return model::kNo<model::CallableId>;
  const double point = std::ldexp(static_cast<double>(random.next() >> 11), -53) * cumulativeWeights_.back();
  return random.pick(
      writers_[std::ranges::lower_bound(cumulativeWeights_, point) - cumulativeWeights_.begin()]);
}

} // namespace allele::search

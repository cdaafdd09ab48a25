#include "runtime/search/LocalSearch.h"

#include "runtime/search/Numbers.h"

#include <cmath>

namespace allele::search {
namespace {

using model::TypeKind;
using sequence::Integer;
using sequence::NodeId;

constexpr std::size_t kMostElements = 8;

} // namespace

LocalSearch::LocalSearch(const model::Program &program, Judge &judge, Mender &mender, Random &random)
    : program_(program), judge_(judge), mender_(mender), random_(random) {}

bool LocalSearch::isDone() const {
  return trialsLeft_ == 0 || !judge_.frontier().isOpen(*objective_);
}

void LocalSearch::descend(const Objective &objective, const sequence::Test &start, const Anatomy &anatomy,
                          std::uint64_t distance, std::size_t trials) {
  objective_ = &objective;
  anatomy_ = &anatomy;
  best_ = start;
  distance_ = distance;
  trialsLeft_ = trials;

  variables_.clear();
  for (const NodeId id : anatomy.values()) {
    const model::Type &type = program_.types[start[id].type];
    if (type.kind != TypeKind::Integer && type.kind != TypeKind::Floating)
      continue;
    const std::size_t count = sequence::elementCount(program_, start, id);
    for (std::size_t element = 0; element < std::min(count, type.isCharacter ? 2 : kMostElements); ++element)
      variables_.push_back(
          {id, count <= kMostElements && !type.isCharacter ? element : random_.below(count)});
  }
  // Moving a value that has just been kicked would only lead back to where it was.
  if (std::ranges::any_of(variables_, [&](Variable variable) { return !start[variable.node].isPromising; }))
    std::erase_if(variables_, [&](Variable variable) { return start[variable.node].isPromising; });
  for (std::size_t left = variables_.size(); left > 0 && !isDone(); --left) {
    std::swap(variables_[random_.below(left)], variables_[left - 1]);
    optimize(variables_[left - 1]);
  }
}

/// The distance with the variable moved by `step`. A move that comes closer is kept.
std::uint64_t LocalSearch::measure(Variable variable, Integer step) {
  if (isDone() || variable.element >= sequence::elementCount(program_, best_, variable.node))
    return Judge::kUnreached;
  const model::Type &type = program_.types[best_[variable.node].type];
  const sequence::Bits before = sequence::scalarAt(program_, best_, variable.node, variable.element);
  Integer moved = 0;
  if (__builtin_add_overflow(ordinalOf(type, before), step, &moved) || fromOrdinal(type, moved) == before)
    return Judge::kUnreached;
  --trialsLeft_;
  candidate_ = best_;
  sequence::setScalarAt(program_, candidate_, variable.node, variable.element, fromOrdinal(type, moved));
  candidate_[variable.node].isPromising = true;
  anatomy_->follow(program_, candidate_, variable.node);
  std::uint64_t distance = mends_ == true ? Judge::kUnreached : judge_.attempt(candidate_, objective_->site);
  if (distance == Judge::kUnreached && mends_ != false) {
    distance = mender_.restore(candidate_, *anatomy_, objective_->site, variable.node);
    mends_ = mends_.value_or(distance != Judge::kUnreached);
  }
  if (distance < distance_) {
    distance_ = distance;
    std::swap(best_, candidate_);
  }
  return distance;
}

void LocalSearch::optimize(Variable variable) {
  const model::Type &type = program_.types[best_[variable.node].type];
  const bool isReal = type.kind == TypeKind::Floating;
  const unsigned width = std::min<unsigned>(8 * type.size, isReal ? 64 : 126);

  mends_.reset();
  // Division and shifts make plateaus, so look ever farther for a slope.
  Integer step = 0;
  long double slope = 0;
  for (unsigned shift = isReal ? width / 2 : 0; shift < width && step == 0;
       shift += std::max(4U, width / 6)) {
    for (const int sign : {1, -1}) {
      const std::uint64_t before = distance_;
      const std::uint64_t after = measure(variable, sign * (Integer{1} << shift));
      if (after == Judge::kUnreached)
        continue;
      if (after != before) {
        step = (after < before ? sign : -sign) * (Integer{1} << shift);
        slope =
            std::abs(static_cast<long double>(after) - before) / std::ldexp(1.0L, static_cast<int>(shift));
      }
      break;
    }
  }
  if (step == 0)
    return;

  const Integer direction = step < 0 ? -1 : 1;
  const long double jump = std::round(static_cast<long double>(distance_ - 1) / slope);
  if (jump >= 1 && jump < std::ldexp(1.0L, static_cast<int>(width)))
    measure(variable, direction * static_cast<Integer>(jump));
  // At distance 1 the operands are equal, and an order needs one step more.
  if (distance_ == 1) {
    measure(variable, direction);
    measure(variable, step);
  }

  // Accelerate while it helps, then home in from both sides.
  const auto improves = [&](Integer move) {
    const std::uint64_t before = distance_;
    return measure(variable, move) < before;
  };
  const Integer farthest = Integer{1} << (width - 1);
  while (improves(step) && step < farthest && step > -farthest)
    step *= 2;
  for (step /= 2; step != 0 && !isDone(); step /= 2)
    if (!improves(step))
      improves(-step);
}

} // namespace allele::search

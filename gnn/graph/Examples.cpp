#include "gnn/graph/Examples.h"

#include "gnn/graph/Width.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace allele::graph {
namespace {

/// The mean of softplus(sign × zi·zj).
template <class Width>
double meanLoss(const std::vector<Pair> &pairs, float sign, const float *__restrict embeddings, Width width,
                float *__restrict gradient) {
  constexpr std::size_t kFactorsPerLogarithm = 512; // each is 2 at most
  const float share = 1 / static_cast<float>(std::max<std::size_t>(pairs.size(), 1));
  double loss = 0;
  double factors = 1;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const std::size_t later = pairs[std::min(index + kLookAhead, pairs.size() - 1)].second * width;
    __builtin_prefetch(embeddings + later);
    __builtin_prefetch(gradient + later, 1);
    const std::size_t first = pairs[index].first * width;
    const std::size_t second = pairs[index].second * width;
    float product = 0;
    for (std::size_t column = 0; column < width; ++column) {
#pragma clang fp reassociate(on)
      product += embeddings[first + column] * embeddings[second + column];
    }
    // Only negative numbers are raised, so that nothing overflows.
    const float error = sign * product;
    const float power = std::exp(-std::abs(error));
    loss += std::max(error, 0.0F);
    factors *= 1 + power;
    if (index % kFactorsPerLogarithm == 0)
      loss += std::log(std::exchange(factors, 1));
    const float slope = sign * share * (error > 0 ? 1 : power) / (1 + power);
    for (std::size_t column = 0; column < width; ++column)
      gradient[first + column] += slope * embeddings[second + column];
    for (std::size_t column = 0; column < width; ++column)
      gradient[second + column] += slope * embeddings[first + column];
  }
  return (loss + std::log(factors)) * share;
}

} // namespace

double Examples::loss(const float *embeddings, std::size_t width, float *gradient) const {
  return withWidth(width, [&](auto columns) {
    const double linkLoss = meanLoss(links, -1, embeddings, columns, gradient);
    return linkLoss + meanLoss(gaps, 1, embeddings, columns, gradient);
  });
}

} // namespace allele::graph

#include "gnn/graph/Examples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace allele::graph {
namespace {

/// The mean of softplus(sign × zi·zj).
double meanLoss(const std::vector<Pair> &pairs, float sign, const float *__restrict embeddings,
                std::size_t width, float *__restrict gradient) {
  const double share = 1.0 / static_cast<double>(pairs.size());
  double loss = 0;
  for (const Pair &pair : pairs) {
    const std::size_t first = pair.first * width;
    const std::size_t second = pair.second * width;
    const float error = sign * std::transform_reduce(embeddings + first, embeddings + first + width,
                                                     embeddings + second, 0.0F);
    // Only negative numbers are raised, so that nothing overflows.
    const float power = std::exp(-std::abs(error));
    loss += share * (std::max(error, 0.0F) + std::log(1 + power));
    const float slope = sign * static_cast<float>(share) * (error > 0 ? 1 : power) / (1 + power);
    for (std::size_t column = 0; column < width; ++column)
      gradient[first + column] += slope * embeddings[second + column];
    for (std::size_t column = 0; column < width; ++column)
      gradient[second + column] += slope * embeddings[first + column];
  }
  return loss;
}

} // namespace

double Examples::loss(const float *embeddings, std::size_t width, float *gradient) const {
  const double linkLoss = meanLoss(links, -1, embeddings, width, gradient);
  return linkLoss + meanLoss(gaps, 1, embeddings, width, gradient);
}

} // namespace allele::graph

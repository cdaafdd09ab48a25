#include "gnn/graph/Adjacency.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace allele::graph {
namespace {

constexpr std::size_t kDrawsPerGap = 8;

/// Scales 32 random bits to [0, bound), with a bias too small to matter and no division.
std::uint32_t below(std::size_t bound, std::uint32_t bits) {
  return static_cast<std::uint32_t>(bits * bound >> 32);
}

} // namespace

Adjacency::Adjacency(std::size_t vertexCount, const std::vector<Pair> &links) : starts_(vertexCount + 1) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> cells;
  cells.reserve(vertexCount + 2 * links.size());
  for (std::uint32_t vertex = 0; vertex < vertexCount; ++vertex)
    cells.emplace_back(vertex, vertex);
  for (const auto [first, second] : links) {
    cells.emplace_back(first, second);
    cells.emplace_back(second, first);
  }
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());

  for (const auto &[row, column] : cells)
    ++starts_[row + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  const auto degree = [this](std::uint32_t vertex) {
    return static_cast<float>(starts_[vertex + 1] - starts_[vertex]);
  };
  for (const auto &[row, column] : cells) {
    columns_.push_back(column);
    weights_.push_back(1 / std::sqrt(degree(row) * degree(column)));
  }
}

std::vector<Pair> Adjacency::links() const {
  std::vector<Pair> links;
  for (std::uint32_t row = 0; row < size(); ++row)
    for (std::uint32_t cell = starts_[row]; cell < starts_[row + 1]; ++cell)
      if (columns_[cell] > row)
        links.push_back({row, columns_[cell]});
  return links;
}

std::vector<Pair> Adjacency::sampleGaps(std::size_t count, Random &random) const {
  std::vector<Pair> gaps;
  gaps.reserve(count);
  for (std::size_t draw = 0; draw < kDrawsPerGap * count && gaps.size() < count; ++draw) {
    const std::uint64_t bits = random();
    const Pair pair = {below(size(), bits), below(size(), bits >> 32)};
    if (!std::binary_search(columns_.begin() + starts_[pair.first],
                            columns_.begin() + starts_[pair.first + 1], pair.second))
      gaps.push_back(pair);
  }
  return gaps;
}

void Adjacency::multiply(const float *__restrict input, std::size_t width, float *__restrict output) const {
  for (std::size_t row = 0; row < size(); ++row, output += width) {
    std::fill_n(output, width, 0.0F);
    for (std::uint32_t cell = starts_[row]; cell < starts_[row + 1]; ++cell) {
      const float *neighbour = input + columns_[cell] * width;
      const float weight = weights_[cell];
      for (std::size_t column = 0; column < width; ++column)
        output[column] += weight * neighbour[column];
    }
  }
}

} // namespace allele::graph

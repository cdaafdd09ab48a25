#include "gnn/graph/Adjacency.h"

#include "gnn/graph/Width.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace allele::graph {
namespace {

constexpr std::size_t kMostRounds = 32;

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
  // Pairs are drawn in the order of their first vertices, so that half of each pass over them is sequential.
  std::vector<Pair> gaps;
  gaps.reserve(count);
  for (std::size_t round = 0; round < kMostRounds && gaps.size() < count; ++round) {
    const std::size_t draws = count - gaps.size();
    const double step = static_cast<double>(size()) / static_cast<double>(draws);
    for (std::size_t draw = 0; draw < draws; ++draw) {
      const std::uint64_t bits = random();
      const double within = static_cast<double>(bits >> 32) * 0x1p-32;
      const auto first = std::min<std::uint32_t>(
          static_cast<std::uint32_t>((static_cast<double>(draw) + within) * step), size() - 1);
      const std::uint32_t second = below(size(), bits);
      if (!std::binary_search(columns_.begin() + starts_[first], columns_.begin() + starts_[first + 1],
                              second))
        gaps.push_back({first, second});
    }
  }
  return gaps;
}

void Adjacency::multiply(const float *input, std::size_t width, float *output) const {
  withWidth(width, [&](auto columns) {
    for (std::size_t row = 0; row < size(); ++row) {
      float *__restrict sums = output + row * columns;
      std::fill_n(sums, +columns, 0.0F);
      for (std::size_t cell = starts_[row]; cell < starts_[row + 1]; ++cell) {
        __builtin_prefetch(input + columns_[std::min(cell + kLookAhead, columns_.size() - 1)] * columns);
        const float *__restrict neighbour = input + columns_[cell] * columns;
        const float weight = weights_[cell];
        for (std::size_t column = 0; column < columns; ++column)
          sums[column] += weight * neighbour[column];
      }
    }
  });
}

} // namespace allele::graph

// The matrix by which a graph convolution spreads values (Kipf and Welling, ICLR 2017).
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace allele::graph {

using Random = std::mt19937_64;

/// Two vertices, in no order.
struct Pair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
};

/// D^-1/2 (A + I) D^-1/2 of an undirected graph, in compressed rows. It is symmetric.
class Adjacency {
public:
  /// Loops and repeated links count for nothing.
  Adjacency(std::size_t vertexCount, const std::vector<Pair> &links);

  std::size_t size() const { return starts_.size() - 1; }
  /// Each link once.
  std::vector<Pair> links() const;
  /// Pairs of vertices that are not linked, spread evenly: `count` of them, or fewer if nearly all are
  /// linked.
  std::vector<Pair> sampleGaps(std::size_t count, Random &random) const;
  /// output = this × input. Both have size() rows of `width` values, and do not overlap.
  void multiply(const float *input, std::size_t width, float *output) const;

private:
  std::vector<std::uint32_t> starts_;  // of each row in columns_, and then the end
  std::vector<std::uint32_t> columns_; // sorted in each row
  std::vector<float> weights_;
};

} // namespace allele::graph

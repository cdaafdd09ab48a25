// This header is C++17, like all that the user of LibTorch includes.
#pragma once

#include <cstddef>
#include <vector>

namespace allele::graph {

/// Row after row.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;

  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns) : rows(rows), columns(columns), values(rows * columns) {}

  float &at(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  float at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
};

} // namespace allele::graph

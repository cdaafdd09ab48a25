// What the two sparse loops of training share.
#pragma once

#include <cstddef>
#include <type_traits>

namespace allele::graph {

/// The row of an embedding is one cache line.
constexpr std::size_t kEmbeddingWidth = 16;
/// Rows are met in no order, so each is fetched this many steps before it is needed.
constexpr std::size_t kLookAhead = 16;

/// Gives `body` the width as a constant where it is the usual one, so that its loops unroll.
template <class Body>
auto withWidth(std::size_t width, Body body) {
  return width == kEmbeddingWidth ? body(std::integral_constant<std::size_t, kEmbeddingWidth>())
                                  : body(width);
}

} // namespace allele::graph

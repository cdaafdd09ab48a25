#include "runtime/criteria/Span.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace allele::criteria {
namespace {

using Counts = std::vector<std::uint32_t>;

bool liesIn(const Span &span, const Counts &counts) {
  const std::uint64_t weight =
      std::inner_product(counts.begin(), counts.end(), span.weights().begin(), std::uint64_t{0}, std::plus(),
                         std::multiplies<std::uint64_t>());
  return weight % Span::kPrime == 0;
}

// Each new vector is the first to have some entry, so it is independent by construction.
TEST(Span, HoldsTheCombinationsOfItsVectorsAndNothingElse) {
  std::mt19937 random(1);
  for (std::size_t dimension = 1; dimension < 30; ++dimension) {
    Span span(dimension);
    Counts combination(dimension);
    for (std::size_t rank = 0; rank < dimension; ++rank) {
      Counts counts(dimension);
      for (std::size_t entry = 0; entry <= rank; ++entry)
        counts[entry * 31 % dimension] = random() % 4 + (entry == rank ? 1 : 0);
      ASSERT_FALSE(liesIn(span, counts));
      ASSERT_TRUE(span.add(counts));
      const std::uint32_t times = random() % 5;
      for (std::size_t entry = 0; entry < dimension; ++entry)
        combination[entry] += times * counts[entry];
      ASSERT_TRUE(liesIn(span, combination));
      ASSERT_FALSE(span.add(combination));
      ASSERT_EQ(span.rank(), rank + 1);
    }
  }
}

} // namespace
} // namespace allele::criteria

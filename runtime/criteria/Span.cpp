#include "runtime/criteria/Span.h"

#include <algorithm>
#include <random>

namespace allele::criteria {
namespace {

using Entries = std::vector<std::uint32_t>;
constexpr std::uint64_t kPrime = Span::kPrime;

/// By Fermat's little theorem.
std::uint64_t inverseOf(std::uint64_t value) {
  std::uint64_t result = 1;
  for (std::uint64_t exponent = kPrime - 2; exponent != 0; exponent >>= 1, value = value * value % kPrime)
    if (exponent % 2 != 0)
      result = result * value % kPrime;
  return result;
}

/// Takes away the multiple of `row` that leaves a zero at its pivot.
void eliminate(Entries &entries, const Entries &row, std::size_t pivot) {
  const std::uint64_t factor = kPrime - entries[pivot];
  for (std::size_t column = 0; column < entries.size() && factor != kPrime; ++column)
    entries[column] = (entries[column] + factor * row[column]) % kPrime;
}

} // namespace

Span::Span(std::size_t dimension) : weights_(dimension) {
  std::mt19937 random;
  for (std::uint32_t &weight : weights_)
    weight = random() % kPrime;
}

bool Span::add(Entries counts) {
  for (const Row &row : rows_)
    eliminate(counts, row.entries, row.pivot);
  const std::size_t pivot = std::ranges::find_if(counts, std::identity()) - counts.begin();
  if (pivot == counts.size())
    return false;
  const std::uint64_t scale = inverseOf(counts[pivot]);
  for (std::uint32_t &entry : counts)
    entry = entry * scale % kPrime;
  for (Row &row : rows_)
    eliminate(row.entries, counts, pivot);
  rows_.push_back({pivot, std::move(counts)});

  // The other columns keep their random weights, and each pivot's makes its row vanish.
  for (const Row &row : rows_) {
    std::uint64_t sum = 0;
    for (std::size_t column = 0; column < weights_.size(); ++column)
      if (column != row.pivot && row.entries[column] != 0)
        sum += std::uint64_t{row.entries[column]} * weights_[column] % kPrime;
    weights_[row.pivot] = (kPrime - sum % kPrime) % kPrime;
  }
  return true;
}

} // namespace allele::criteria

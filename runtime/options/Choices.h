// What the options choose between, apart from the command line so that the search need not know of that.
#pragma once

#include <cstdint>

namespace allele::options {

enum class Algorithm : std::uint8_t { DynaMosa, Ga, Random };
enum class Criterion : std::uint8_t { Branch, Mcdc, Fault };
enum class Ranking : std::uint8_t { Causal, Untrained, Norm, PageRank, Slice, Uniform };

/// One of several runs that share the work. The index counts from 0.
struct Shard {
  unsigned index = 0;
  unsigned count = 1;

  bool operator==(const Shard &) const = default;
};

/// Whether the ranking needs allele-rank.
constexpr bool usesEncoder(Ranking ranking) {
  return ranking <= Ranking::Norm;
}

} // namespace allele::options

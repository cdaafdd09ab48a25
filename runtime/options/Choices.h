// What the options choose between, apart from the command line so that the search need not know of that.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace allele::options {

enum class Algorithm : std::uint8_t { DynaMosa, Ga, Nsa, Random };
enum class Ranking : std::uint8_t { Causal, Untrained, Norm, PageRank, Slice, Uniform };

enum class Criterion : std::uint8_t {
  Branch,
  Mcdc,
  Fault,
  Line,
  Conditions,
  Path,
  DefUse,
  State,
  Object,
  Mutation
};
/// In the order of the enumeration.
constexpr std::array<std::string_view, 10> kCriterionNames = {
    "branch", "mcdc", "fault", "line", "conditions", "path", "defuse", "state", "object", "mutation"};
/// These need probes that cost time, so the plugin inserts them only if this variable names them.
constexpr std::array kProbedCriteria = {Criterion::Path, Criterion::DefUse, Criterion::Object};
constexpr const char *kCriteriaVariable = "ALLELE_CRITERIA";
/// The same goes for this word, which asks for checks of uninitialised reads.
constexpr std::string_view kReadChecks = "reads";

constexpr std::string_view nameOf(Criterion criterion) {
  return kCriterionNames[static_cast<std::size_t>(criterion)];
}

struct Criteria {
  std::uint16_t bits = 0;

  constexpr Criteria(std::initializer_list<Criterion> criteria = {}) {
    for (const Criterion criterion : criteria)
      add(criterion);
  }
  constexpr void add(Criterion criterion) { bits |= 1 << static_cast<int>(criterion); }
  constexpr bool has(Criterion criterion) const { return (bits >> static_cast<int>(criterion) & 1) != 0; }
  bool operator==(const Criteria &) const = default;
};

constexpr Criteria kUsualCriteria = {Criterion::Branch, Criterion::Mcdc, Criterion::Fault};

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

// Says what a suite makes of each mutant.
#pragma once

#include "driver/assess/TestBed.h"
#include "driver/assess/TracedCode.h"

namespace allele::assess {

enum class Fate : std::uint8_t { Killed, Endless, Survived, Unreached, Equivalent };

struct Verdict {
  Mutant mutant;
  Fate fate = Fate::Unreached;
  std::vector<std::size_t> reachers; // of one that survives
  std::string proof;                 // of one that is equivalent
};

/// For each mutant, the tests that would meet a different value with it on. No other can tell.
std::unordered_map<std::uint64_t, std::vector<std::size_t>> infectorsOf(const std::vector<Test> &tests);

/// Throws project::InputError if the tests do not pass with no mutant on, each alone and all together.
std::vector<Verdict> score(const TestBed &bed, const std::vector<Mutant> &mutants);

} // namespace allele::assess

// The negative selection algorithm (Forrest, Perelson, Allen and Cherukuri, 1994), as a way to draw tests
// that are unlike those before them. The tests that it has given out are the self set. Random candidates
// within a Hamming distance of that set are rejected, and the farthest of the rest are the next generation of
// detectors.
#pragma once

#include "runtime/search/Mutator.h"

#include <bitset>

namespace allele::search {

class NegativeSelection {
public:
  /// A test's functions and values in binary, folded to one length.
  using Pattern = std::bitset<256>;

  NegativeSelection(const model::Program &program, Mutator &mutator, Random &random)
      : program_(program), mutator_(mutator), random_(random) {}

  /// The next detector. It has no steps if there is nothing to call.
  sequence::Test next();

private:
  Pattern patternOf(const sequence::Test &test) const;
  void makeGeneration();

  const model::Program &program_;
  Mutator &mutator_;
  Random &random_;
  std::vector<Pattern> self_;
  std::vector<sequence::Test> detectors_; // the farthest last
};

} // namespace allele::search

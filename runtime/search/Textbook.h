// The baseline of `--algorithm ga` (after Tonella, 2004): generations of a fixed size, fixed rates, and one
// goal at a time. It shares the mutations and the judge with the default search, and so keeps what it covers
// by chance.
#pragma once

#include "runtime/search/Crossover.h"
#include "runtime/search/Judge.h"

namespace allele::search {

class Textbook {
public:
  Textbook(Judge &judge, Mutator &mutator, Crossover &crossover, Random &random)
      : judge_(judge), mutator_(mutator), crossover_(crossover), random_(random) {}

  /// Makes and runs one test.
  void step();

private:
  struct Member {
    sequence::Test test; // normalised
    Fitness fitness;
  };

  const sequence::Test &select();
  void chooseGoal();

  Judge &judge_;
  Mutator &mutator_;
  Crossover &crossover_;
  Random &random_;
  Objective *objective_ = nullptr;
  std::size_t generationCount_ = 0;
  std::vector<Member> parents_; // the best first
  std::vector<Member> children_;
};

} // namespace allele::search

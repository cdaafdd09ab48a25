// The operators that take two tests. Each takes a copy of the parent and a normalised mate, and says whether
// it changed the copy. They add nodes that the parent's Anatomy knows nothing of.
#pragma once

#include "runtime/search/Anatomy.h"
#include "runtime/search/Generator.h"

namespace allele::search {

class Crossover {
public:
  Crossover(const model::Program &program, const contracts::Contracts &contracts, const Catalog &catalog,
            Random &random)
      : program_(program), contracts_(contracts), catalog_(catalog), random_(random) {}

  /// Adds the mate's calls, and often points them at the test's own objects.
  bool merge(sequence::Test &test, const sequence::Test &mate);
  /// Gives one of the parent's calls an object that the mate has built up, in place of its own.
  bool graft(sequence::Test &test, const Anatomy &anatomy, const sequence::Test &mate);
  /// The textbook's single point: the start of the one, and the end of the other.
  bool splice(sequence::Test &test, const sequence::Test &mate);

private:
  const model::Program &program_;
  const contracts::Contracts &contracts_;
  const Catalog &catalog_;
  Random &random_;
};

} // namespace allele::search

#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Test.h"

#include <vector>

namespace allele::sequence {

/// A normalised test that releases what it owns, and covers these goals in every replay.
struct Witness {
  Test test;
  std::vector<model::GoalId> covered; // in ascending order
};

} // namespace allele::sequence

#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Test.h"

namespace allele::sequence {

/// The test that has come closest to some goals, to failing a check, or to confirming a suspicion.
struct Lead {
  Test test; // normalised
  std::vector<model::GoalId> goals;
  model::SiteId check = model::kNo<model::SiteId>;
  std::optional<std::size_t> suspicion;
};

} // namespace allele::sequence

// Shows what has become of the earlier suite's tests, by their text before and after.
#pragma once

#include "runtime/sequence/Suite.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

/// Fills in the lines of each change, from the files that are still in `out`. Leaves out a test that only has
/// more to assert.
void compareTests(const Project &project, const std::filesystem::path &out,
                  std::vector<sequence::Change> &changes);

/// For a terminal. Empty if there are none.
std::string describeChanges(const std::vector<sequence::Change> &changes);

} // namespace allele::writer

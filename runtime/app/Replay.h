// Work on tests that are known already, done by a fresh process. What kills that process is left out.
#pragma once

#include "runtime/app/Messages.h"
#include "runtime/exec/Monitor.h"
#include "runtime/options/Options.h"

namespace allele::app {

struct Replayer {
  const model::Program &program;
  exec::Monitor *monitor; // may be null
  const contracts::Contracts &contracts;
  const options::Options &options;

  /// Judges stored tests anew: what each covers, and whose fault it is if it fails.
  Report judge(const std::vector<sequence::Test> &tests) const;
  /// Replays the tests of the earlier suite, and minimises and observes what the search has added.
  Finished finish(const std::vector<sequence::ObservedTest> &kept, const Report &found) const;
};

} // namespace allele::app

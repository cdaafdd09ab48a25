// Makes a test release what it owns. Nothing declares ownership in C, so it is found by trial: of all the
// calls that could release something, the right one frees the most and does no harm.
#pragma once

#include "runtime/contracts/Contracts.h"
#include "runtime/sequence/Runner.h"

namespace allele::contracts {

/// A test as it could be written, and how its audit ended.
struct Completion {
  sequence::Test test; // normalised, without skipped calls, with its releases
  sequence::Verdict verdict = sequence::Verdict::Passed;
  sequence::Failure failure;
  bool stillHoldsLeaks = false;
  sequence::Effects effects;
  std::vector<model::GoalId> covered;
};

class Cleanup {
public:
  Cleanup(const model::Program &program, Contracts &contracts, sequence::Runner &runner);

  /// Learns ReleasedBy rules as it goes.
  Completion complete(const sequence::Test &test);

private:
  struct Release {
    sequence::NodeId holder = model::kNo<sequence::NodeId>;
    model::CallableId releaser = model::kNo<model::CallableId>;
    std::size_t leakedBlocks = 0;
  };

  bool releaseOne(sequence::Test &test, const std::vector<sequence::NodeId> &holders,
                  std::size_t leakedBlocks);
  void consider(const sequence::Test &test, sequence::NodeId holder, model::CallableId releaser,
                Release &best);
  bool accepts(model::CallableId releaser, const sequence::Test &test, sequence::NodeId holder) const;

  const model::Program &program_;
  Contracts &contracts_;
  sequence::Runner &runner_;
  /// The likeliest first, since the first of equals wins.
  std::vector<model::CallableId> releasers_;
  sequence::Test trial_;
};

/// Whether its name says that it ends the life of its argument.
bool soundsLikeRelease(const model::Callable &callable);

/// The same test without the calls that `execution` skipped, normalised.
sequence::Test withoutSkippedCalls(sequence::Test test, const sequence::Execution &execution);

} // namespace allele::contracts

// After the search: makes a suite of what was found, and of what is kept from the earlier one. What a fresh
// process cannot reproduce is left out.
#pragma once

#include "runtime/app/Replay.h"
#include "runtime/app/Supervisor.h"

namespace allele::app {

/// The slots of the program, which is the replayer's, become what they stand for in that suite.
sequence::Suite finishSuite(model::Program &program, const Replayer &replayer, const Keeper &keeper,
                            SearchResult found);

} // namespace allele::app

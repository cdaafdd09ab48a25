// After the search: makes a suite of what was found, and of what is kept from the earlier one. What a fresh
// process cannot reproduce is left out.
#pragma once

#include "runtime/app/Replay.h"
#include "runtime/app/Supervisor.h"

namespace allele::app {

sequence::Suite finishSuite(const Replayer &replayer, const Keeper &keeper, SearchResult found);

} // namespace allele::app

// Ranks, for the report, the variables that control the code.
#pragma once

#include "runtime/app/Supervisor.h"

namespace allele::app {

/// Fills in the suite's `variables` and `causes`, with all that the search has observed and trained.
void addCauses(const model::Program &program, const contracts::Contracts &contracts, options::Ranking method,
               const SearchResult &found, sequence::Suite &suite);

} // namespace allele::app

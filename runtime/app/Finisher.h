// After the search: has a fresh process replay, minimise and observe what was found. What it cannot reproduce
// is left out.
#pragma once

#include "runtime/app/Supervisor.h"

namespace allele::app {

sequence::Suite finishSuite(const model::Program &program, const contracts::Contracts &contracts,
                            const options::Options &options, SearchResult found);

} // namespace allele::app

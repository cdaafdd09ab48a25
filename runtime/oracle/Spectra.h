#pragma once

#include "runtime/contracts/Triage.h"

namespace allele::oracle {

/// What the finding's test covers, and what tests cover that differ from it in one value or one call. Those
/// that just miss the fault differ from it in little else, which sharpens a ranking of its lines. No two are
/// alike.
std::vector<sequence::Spectrum> spectraAround(const model::Program &program,
                                              const contracts::Contracts &contracts, sequence::Runner &runner,
                                              const contracts::Finding &finding);

} // namespace allele::oracle

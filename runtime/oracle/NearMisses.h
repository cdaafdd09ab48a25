// Makes the tests that came closest to open goals fit to be shown.
#pragma once

#include "runtime/contracts/Contracts.h"
#include "runtime/sequence/Runner.h"

namespace allele::oracle {

/// Shrinks its test, at a cost of about `costBudget`, and fills in the rest. False if it does not come near
/// again.
bool refineNearMiss(const model::Program &program, const contracts::Contracts &contracts,
                    sequence::Runner &runner, sequence::NearMiss &miss, std::uint64_t costBudget);

} // namespace allele::oracle

// In the process that makes the suite: binds the slots to what its tests show, and finds where they differ
// from an intended machine.
#pragma once

#include "runtime/contracts/Contracts.h"
#include "runtime/sequence/Binder.h"
#include "runtime/sequence/Runner.h"
#include "runtime/sequence/Witness.h"

#include <functional>

namespace allele::oracle {

/// Binds the news of the witnesses, the shortest first, and adds to each the slots that it covers. One that
/// covers nothing is left alone. `onStart` hears which is being run.
void bindSlots(const model::Program &program, sequence::Runner &runner,
               std::span<sequence::Witness> witnesses, const std::function<void(std::size_t)> &onStart);

/// A test of an earlier suite knows only how many paths and transitions it was about. Gives it those of
/// today's slots that it most likely meant, so that its comment and its place stay. The program must have its
/// bindings.
void refillPurposes(const model::Program &program, std::span<sequence::ObservedTest> tests);

/// A fault for each, with the shortest sequence that shows it.
std::vector<sequence::Problem> findDeviations(const model::Program &program,
                                              const contracts::Contracts &contracts, sequence::Runner &runner,
                                              std::span<const sequence::Witness> witnesses);

} // namespace allele::oracle

// Checks a suite as its user will build it, and takes out what does not hold.
#pragma once

#include "driver/verify/SuiteBuild.h"

namespace allele::verify {

/// Afterwards each test has passed under the sanitizers, in order and shuffled; each fault has reproduced;
/// and report.json has llvm-cov's counts. Throws if the suite cannot be built whatever tests are dropped.
void verifySuite(const BuildSettings &settings);

} // namespace allele::verify

// Results in SARIF 2.1.0, for code scanning.
#pragma once

#include "driver/report/Results.h"

namespace allele::report {

std::string writeFaultsSarif(const Results &results);
/// Those of `allele check`. One that is refuted is suppressed, with the proof as the reason.
std::string writeFindingsSarif(const Results &results);

} // namespace allele::report

// The results in the formats that other tools read.
#pragma once

#include "driver/report/Results.h"

namespace allele::report {

/// A tracefile, as geninfo(1) describes it.
std::string writeLcov(const Results &results);
std::string writeCobertura(const Results &results);
/// The faults, in SARIF 2.1.0.
std::string writeSarif(const Results &results);

} // namespace allele::report

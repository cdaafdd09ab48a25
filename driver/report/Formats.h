// Coverage in the formats that other tools read.
#pragma once

#include "driver/report/Results.h"

namespace allele::report {

/// A tracefile, as geninfo(1) describes it.
std::string writeLcov(const Results &results);
std::string writeCobertura(const Results &results);

} // namespace allele::report

// report/index.html: one file that holds the results, the sources and the scripts that show them.
#pragma once

#include "driver/report/Results.h"

namespace allele::report {

std::string writePage(const Results &results);

} // namespace allele::report

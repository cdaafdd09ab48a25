// The report's pages. Each is one file that holds the results, the sources and the scripts that show them.
#pragma once

#include "driver/report/Results.h"

namespace allele::report {

constexpr const char *kMutantsPage = "mutants.html";
constexpr const char *kSuspectsPage = "suspects.html";

/// It links to those of the other two that are in the suite's report.
std::string writePage(const Results &results);
/// Each shows what the function of that name in Assessments.h gives.
std::string writeMutantsPage(const Json &mutation);
std::string writeSuspectsPage(const Json &suspects);

} // namespace allele::report

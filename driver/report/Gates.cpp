#include "driver/report/Gates.h"

#include "driver/project/Errors.h"
#include "driver/report/Results.h"

#include <fmt/format.h>

namespace allele::report {

std::vector<std::string> checkGates(const Gates &gates, const std::filesystem::path &suite) try {
  const Json report = readReport(suite);
  std::vector<std::string> failures;
  for (const auto &[criterion, least] : gates.leastPercent) {
    if (!report.at("criteria").contains(criterion))
      throw project::InputError("--fail-under: the suite has no figure for " + criterion);
    const double total = report["criteria"][criterion].at("total");
    const double covered = report["criteria"][criterion].at("covered");
    if (100 * covered < least * total)
      failures.push_back(fmt::format("{} coverage is {}% ({}/{}), under {}%", criterion,
                                     std::floor(10'000 * covered / total) / 100, covered, total, least));
  }
  if (const std::size_t faults = report.at("faults").size(); gates.forbidsFaults && faults != 0)
    failures.push_back(
        fmt::format("{} found", faults == 1 ? "a fault was" : fmt::format("{} faults were", faults)));
  return failures;
} catch (const Json::exception &error) {
  refuseResults(suite, error);
}

} // namespace allele::report

#include "driver/cli/Commands.h"
#include "driver/project/Errors.h"
#include "driver/report/Formats.h"
#include "driver/report/Page.h"
#include "driver/report/Sarif.h"
#include "runtime/writer/Details.h"

#include <iostream>

namespace allele::cli {

void writeReports(const std::filesystem::path &suite) try {
  const report::Results results(suite);
  writer::OutputFolder folder(suite / writer::kReportFolder);
  folder.update("index.html", report::writePage(results));
  folder.update("faults.sarif", report::writeFaultsSarif(results));
  if (results.report().contains("findings")) {
    folder.update("findings.sarif", report::writeFindingsSarif(results));
    return;
  }
  folder.update("lcov.info", report::writeLcov(results));
  folder.update("cobertura.xml", report::writeCobertura(results));
} catch (const report::Json::exception &error) {
  report::refuseResults(suite, error);
} catch (const std::out_of_range &error) {
  report::refuseResults(suite, error);
}

int statusOfGates(const Request &request) {
  const std::vector<std::string> failures = report::checkGates(request.gates, request.options.out);
  for (const std::string &failure : failures)
    std::cerr << "allele: failed: " << failure << '\n';
  return failures.empty() ? options::Done : options::GateFailed;
}

int writeReport(const Request &request) {
  writeReports(request.options.out);
  std::cout << "wrote " << (request.options.out / writer::kReportFolder / "").string()
            << (report::readReport(request.options.out).contains("findings")
                    ? ": index.html, findings.sarif and faults.sarif\n"
                    : ": index.html, lcov.info, cobertura.xml and faults.sarif\n");
  return statusOfGates(request);
}

} // namespace allele::cli

#include "driver/cli/Commands.h"
#include "driver/project/Errors.h"
#include "runtime/os/Files.h"
#include "runtime/writer/SuiteWriter.h"

namespace allele::cli {

int merge(const Request &request) {
  if (request.suites.empty())
    throw project::InputError("name the folders of the suites to merge");
  writer::checkOutputFolder(request.options.out);
  // The merged suite keeps to the rules that the shards did, unless it has its own.
  for (const char *name : {"rules.txt", "hints.txt"})
    for (const std::filesystem::path &suite : request.suites)
      if (std::filesystem::exists(suite / name) && !std::filesystem::exists(request.options.out / name))
        os::writeFile(request.options.out / name, os::readFile(suite / name));
  return generate(request);
}

} // namespace allele::cli

#include "driver/cli/Commands.h"
#include "driver/cli/Generation.h"
#include "driver/cli/Summary.h"
#include "driver/project/Project.h"
#include "runtime/corpus/CorpusFile.h"

#include <iostream>

namespace allele::cli {

unsigned jobsOf(const Request &request) {
  return request.options.jobs != 0 ? request.options.jobs : os::usableCoreCount();
}

project::Subject subjectOf(const Request &request) {
  if (!request.build.empty())
    return project::describeProject(project::readBuildFolder(request.build), request.files, request.flags,
                                    request.options.excluded);
  if (request.files.empty())
    throw project::InputError("name the files to test, or a project's build folder with -p (see --help)");
  return project::describeSubject(request.files, request.flags);
}

void warnOfLeftOut(const project::Subject &subject) {
  for (const auto &[path, reason] : subject.leftOut)
    std::cerr << "allele: warning: " << project::shownPath(path) << " is left out, since " << reason << '\n';
}

int generate(const Request &request) {
  Generation::Extras extras{.searches = request.suites.empty()};
  for (const std::filesystem::path &suite : request.suites)
    extras.corpora.push_back(suite / corpus::kFileName);
  Generation generation(request);
  if (const int status = generation.run(extras); status != options::Done || !generation.ownsSuite())
    return status;
  writeReports(request.options.out);
  std::cout << summarise(request.options.out, generation.seconds());
  return statusOfGates(request);
}

} // namespace allele::cli

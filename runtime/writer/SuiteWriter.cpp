#include "runtime/writer/SuiteWriter.h"

#include "runtime/writer/BuildScript.h"
#include "runtime/writer/Changes.h"
#include "runtime/writer/Details.h"
#include "runtime/writer/Machines.h"
#include "runtime/writer/Problems.h"
#include "runtime/writer/Reach.h"
#include "runtime/writer/Readme.h"
#include "runtime/writer/Report.h"
#include "runtime/writer/Stubs.h"
#include "runtime/writer/TestFiles.h"

namespace allele::writer {

void checkOutputFolder(const std::filesystem::path &out) {
  OutputFolder(out).check();
  OutputFolder(out / kReportFolder).check();
}

Draft draftSuite(const model::Program &program, sequence::Suite &suite, const Settings &settings) {
  std::erase_if(suite.tests, [&](const sequence::ObservedTest &observed) {
    return includesAHeaderTwice(program, requirementsOf(program, observed));
  });

  const Subject subject{program, Vocabulary(program), Paths(settings.out)};
  Project project;
  addTests(project, subject, suite.tests);
  compareTests(project, settings.out, suite.changes);
  addStubs(project, subject);
  addReproducers(project, subject, suite.faults);
  addMisuses(project, subject, suite.misuses);
  project.files.merge(drawMachines(program, suite));
  project.files["CMakeLists.txt"] = writeBuildScript(project, subject, settings.linkFlags);
  project.files["README.md"] = writeReadme(project, program, suite);
  project.files[kReachFile] = writeReach(project, subject);
  project.files["report.json"] = writeReport(project, program, suite);
  return {project.files, {{kDetailsFile, writeDetails(project, subject, suite)}, {".gitignore", "*\n"}}};
}

void saveSuite(const Draft &draft, const std::filesystem::path &out) {
  checkOutputFolder(out);
  // No report of an earlier suite may outlast it.
  if (OutputFolder report(out / kReportFolder); report.hasManifest())
    report.replace({});
  OutputFolder(out).replace(draft.suite);
  OutputFolder(out / kReportFolder).replace(draft.report);
}

} // namespace allele::writer

#include "runtime/writer/SuiteWriter.h"

#include "runtime/writer/BuildScript.h"
#include "runtime/writer/Problems.h"
#include "runtime/writer/Readme.h"
#include "runtime/writer/Report.h"
#include "runtime/writer/Stubs.h"
#include "runtime/writer/TestFiles.h"

namespace allele::writer {

void checkOutputFolder(const std::filesystem::path &out) {
  OutputFolder(out).check();
}

void writeSuite(const model::Program &program, const sequence::Suite &found, const Settings &settings) {
  // No file could hold these, and the report must not count them.
  sequence::Suite suite = found;
  std::erase_if(suite.tests, [&](const sequence::ObservedTest &observed) {
    return includesAHeaderTwice(program, requirementsOf(program, observed));
  });

  const Subject subject{program, Vocabulary(program), Paths(settings.out)};
  Project project;
  project.files["rules.txt"] = settings.rules;
  addTests(project, subject, suite.tests);
  addStubs(project, subject);
  addReproducers(project, subject, suite.faults);
  addMisuses(project, subject, suite.misuses);
  project.files["CMakeLists.txt"] = writeBuildScript(project, subject, settings.linkFlags);
  project.files["README.md"] = writeReadme(project, program, suite);
  project.files["report.json"] = writeReport(project, program, suite);
  OutputFolder(settings.out).replace(project.files);
}

} // namespace allele::writer

// What `mutate` and `locate` share: the tests that they run, the code that they look at, and their folder.
#pragma once

#include "driver/assess/TestBed.h"
#include "driver/assess/TracedCode.h"
#include "driver/cli/Request.h"
#include "driver/report/Results.h"
#include "runtime/writer/OutputFolder.h"

namespace allele::cli {

class Assessment {
public:
  /// Throws project::InputError at once if there is no suite, or the folder is not Allele's to write.
  explicit Assessment(const Request &request);

  /// Builds the generated suite, unless the user has given tests, and runs each test. `work` must outlive it.
  assess::TestBed runTests(const std::filesystem::path &work) const;
  assess::TracedCode codeOf(const assess::TestBed &bed) const;
  bool looksAt(const std::filesystem::path &file, bool hasTests = false) const;
  /// Gives the folder.
  std::filesystem::path write(const writer::Files &files) const;

private:
  std::vector<std::filesystem::path> buildSuite(const std::filesystem::path &work) const;

  const Request &request_;
  std::filesystem::path folder_;
  std::set<std::filesystem::path> underTest_; // of the generated suite
};

/// Whether one of the details' files is still as it was then.
bool isCurrent(const report::Json &file);

} // namespace allele::cli

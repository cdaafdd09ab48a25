// A suite's own CMake project, built without Allele: with llvm-cov's counters and the stock sanitizers.
#pragma once

#include "driver/project/Cache.h"
#include "driver/verify/Coverage.h"
#include "runtime/os/Process.h"

#include <string>
#include <vector>

namespace allele::verify {

struct BuildSettings {
  std::filesystem::path suite; // absolute
  std::filesystem::path work;  // a folder for all that is written
  unsigned jobs = 1;
  bool isSandboxed = true;
  /// With MemorySanitizer, which cannot be combined with the others.
  bool checksReads = false;
};

class SuiteBuild {
public:
  /// Throws project::InputError if a tool is missing. Quick, so that no search is wasted.
  static void checkTools();

  /// Configures the project.
  explicit SuiteBuild(BuildSettings settings);

  /// Builds as much as it can.
  os::ProcessResult build(const std::vector<std::string> &targets) const;
  bool has(const std::string &program) const { return std::filesystem::exists(binaries_ / program); }

  /// Runs a built program in a scratch folder. Only a run that `isCounted` adds to the coverage.
  os::ProcessResult run(const std::string &program, std::vector<std::string> arguments, double seconds,
                        bool isCounted) const;
  std::map<std::filesystem::path, Coverage> measure(const std::vector<std::string> &programs) const;
  void forgetCoverage() const;

private:
  os::ProcessResult runTool(std::vector<std::string> arguments, os::Output output) const;

  BuildSettings settings_;
  project::Cache cache_{settings_.work};
  std::filesystem::path binaries_ = settings_.work / "build";
  std::filesystem::path profiles_ = settings_.work / "profiles";
  std::filesystem::path scratch_ = settings_.work / "scratch";
};

} // namespace allele::verify

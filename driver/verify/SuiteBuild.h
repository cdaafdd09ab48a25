// A suite's own CMake project, built with the stock sanitizers.
#pragma once

#include "driver/project/Cache.h"
#include "driver/verify/Coverage.h"
#include "runtime/os/Process.h"

#include <string>
#include <vector>

namespace allele::verify {

enum class Purpose : std::uint8_t {
  Verify,
  Gcc,        // optimised and with no sanitizer, so that all lies elsewhere in memory
  CheckReads, // with MemorySanitizer, which cannot be combined with the others
  Trace,      // with mutants and traces instead of llvm-cov's counters
  List,       // for the commands alone
};

enum class Run : std::uint8_t {
  InOrder,  // only this adds to the coverage
  Shuffled, // its leaks are known by then, and looking for them takes longer than an isolated test
  Reproducer,
};

struct BuildSettings {
  std::filesystem::path suite; // absolute
  std::filesystem::path work;  // a folder for all that is written
  unsigned jobs = 1;
  bool isSandboxed = true;
  Purpose purpose = Purpose::Verify;
};

class SuiteBuild {
public:
  /// Throws project::InputError if a tool is missing. Quick, so that no search is wasted.
  static void checkTools();

  /// Configures the project.
  explicit SuiteBuild(BuildSettings settings);

  /// Builds as much as it can.
  os::ProcessResult build(const std::vector<std::string> &targets) const;
  /// It has the programs, and compile_commands.json.
  const std::filesystem::path &binaries() const { return binaries_; }
  bool has(const std::string &program) const { return std::filesystem::exists(binaries_ / program); }

  /// Runs a built program in a scratch folder.
  os::ProcessResult run(const std::string &program, std::vector<std::string> arguments, double seconds,
                        Run kind) const;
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

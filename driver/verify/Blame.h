// Finds the tests that keep a suite from building or passing.
#pragma once

#include "runtime/os/Process.h"

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace allele::verify {

/// The reason against each test, by its name: "Suite.Test".
using Blame = std::map<std::string, std::string>;
using Names = std::vector<std::string>;

struct TestPlace {
  std::string name;
  std::filesystem::path file; // as the compiler was given it
  unsigned firstLine = 0;
  unsigned lastLine = 0;
};

/// Reads Clang's and the linker's errors. One that arises in a file of tests, but in no test, blames them
/// all.
Blame blameBuild(const std::string &log, const std::vector<TestPlace> &tests);

/// Runs a GoogleTest program on these tests alone, with both streams in the result's `output`.
using RunTests = std::function<os::ProcessResult(const Names &)>;

/// The tests that are left pass together. What the output pins on no test, such as a leak, is found by
/// halving.
Blame blameRun(Names tests, const RunTests &run);

/// A sanitizer's word for what it found, such as "heap-buffer-overflow"; empty if none has spoken.
std::string sanitizerFinding(const std::string &output);

} // namespace allele::verify

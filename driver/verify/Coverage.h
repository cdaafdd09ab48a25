// What llvm-cov measured.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string_view>

namespace allele::verify {

/// How many of each are covered.
struct Coverage {
  std::uint64_t branches = 0;
  std::uint64_t conditions = 0; // shown to be independent, as MC/DC asks
};

/// Reads the output of `llvm-cov export`; the keys are free of links. A branch outcome counts once,
/// for the file that defines its function, if it ran in any copy or instantiation.
std::map<std::filesystem::path, Coverage> readCoverage(std::string_view exported);

} // namespace allele::verify

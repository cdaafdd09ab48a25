// What llvm-cov would report, read with its own library.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace allele::verify {

/// Of the functions that one file defines, added up over their copies and instantiations.
struct Coverage {
  /// How often each function was entered and each branch outcome taken.
  std::map<std::string, std::uint64_t> counts;
  std::map<std::uint32_t, std::uint64_t> lines;
  /// Those shown to be independent, as MC/DC asks.
  std::set<std::string> conditions;
};

/// The key of a function's entry, which has no region, or of one side of a region, named as the model does.
std::string keyOf(std::uint32_t line, std::uint32_t column, const std::string &region = "", bool side = true);

/// The keys are free of links.
std::map<std::filesystem::path, Coverage> readCoverage(const std::vector<std::string> &programs,
                                                       const std::string &profile);

} // namespace allele::verify

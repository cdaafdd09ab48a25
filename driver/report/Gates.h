// What a CI job may ask of a suite.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace allele::report {

struct Gates {
  std::map<std::string, double> leastPercent; // by criterion
  bool forbidsFaults = false;
};

/// A line for each gate that the suite fails. Throws project::InputError for a criterion that was not
/// measured.
std::vector<std::string> checkGates(const Gates &gates, const std::filesystem::path &suite);

} // namespace allele::report

// A generated suite's reach.json. See docs/regression.md.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace allele::change {

/// Paths are absolute and free of links, wherever the suite has been moved with its subject.
struct Reach {
  std::map<std::filesystem::path, std::string> inputs; // and their digests
  std::set<std::filesystem::path> underTest;
  std::vector<std::string> tests;
  std::map<std::string, std::vector<std::size_t>> functions; // by symbol: places among the tests
};

/// Throws project::InputError if the file is missing, damaged or of another version.
Reach readReach(const std::filesystem::path &suite);

} // namespace allele::change

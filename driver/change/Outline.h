// What a unit defines, read from its unoptimised IR. Macros, types and headers have all had their effect
// there.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace allele::change {

using Symbols = std::set<std::string>;

struct Definition {
  bool isFunction = false;
  Symbols uses;
  /// Equal for two that do the same, wherever they stand in their files.
  std::size_t fingerprint = 0;
};
using Outline = std::map<std::string, Definition>;

/// Fingerprints take most of the time.
Outline readOutline(const std::filesystem::path &bitcode, bool withFingerprints);

} // namespace allele::change

// Lists of the shell's wildcard patterns.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <initializer_list>
#include <string>

namespace allele::project {

using Patterns = std::initializer_list<const char *>;

inline bool matches(const std::string &word, Patterns patterns) {
  return std::ranges::any_of(patterns,
                             [&](const char *pattern) { return fnmatch(pattern, word.c_str(), 0) == 0; });
}

} // namespace allele::project

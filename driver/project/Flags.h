// The user's compiler flags, sorted by where each belongs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace allele::project {

enum class Language : std::uint8_t { C, Cxx };

struct Flags {
  std::vector<std::string> c;
  std::vector<std::string> cxx;
  std::vector<std::string> link;    // with absolute paths, since the suite is linked elsewhere
  std::optional<Language> language; // from -x

  const std::vector<std::string> &of(Language which) const { return which == Language::C ? c : cxx; }
};

/// Leaves out what would fight the instrumentation, change what the compiler writes, or write other files.
/// Throws InputError if a flag lacks its value.
Flags sortFlags(const std::vector<std::string> &words);

} // namespace allele::project

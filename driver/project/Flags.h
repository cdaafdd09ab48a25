// A compiler's command line, sorted by where each word belongs.
#pragma once

#include <cstdint>
#include <filesystem>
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
  /// Clang does not have them, as with many of GCC's.
  std::vector<std::string> unknown;

  // Absolute.
  std::vector<std::filesystem::path> inputs; // other than objects and libraries
  std::vector<std::filesystem::path> includeFolders;
  std::filesystem::path output;
  bool makesCode = true; // as -E and -fsyntax-only do not

  const std::vector<std::string> &of(Language which) const { return which == Language::C ? c : cxx; }
};

/// Leaves out what would fight the instrumentation, change what the compiler writes, or write other files.
/// Throws InputError if a flag lacks its value, or names another language. Paths are relative to `folder`.
Flags sortFlags(const std::vector<std::string> &words,
                const std::filesystem::path &folder = std::filesystem::current_path());

} // namespace allele::project

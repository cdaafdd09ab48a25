// How the suite's files refer to the subject's.
#pragma once

#include "runtime/writer/Flags.h"

#include <filesystem>
#include <string>

namespace allele::writer {

class Paths {
public:
  explicit Paths(const std::filesystem::path &out);

  /// Relative to the suite's folder if the two seem to be parts of one project, and otherwise absolute.
  std::filesystem::path fromSuite(const std::string &path) const;
  /// The #include line for a file in one of the suite's subfolders that is compiled with `flags`.
  std::string includeLine(const std::string &path, const Flags &flags) const;

private:
  std::filesystem::path out_;
};

/// The file's name as part of a portable file name or a CMake target: no folder, no extension, plain ASCII.
std::string plainStem(const std::string &path);

/// `stem`, or else the first of stem_2, stem_3... that is not in `taken`, whatever its case. Adds it there.
std::string claimName(const std::string &stem, std::set<std::string> &taken);

} // namespace allele::writer

// Turns what the search found into the folder that the user gets. See docs/suite.md.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Suite.h"

#include <filesystem>
#include <string>
#include <vector>

namespace allele::writer {

struct Settings {
  std::filesystem::path out;
  std::vector<std::string> linkFlags;
  std::string rules; // the text of rules.txt
};

/// Throws std::runtime_error, with the cause and the remedy, if writeSuite would refuse the folder: it is not
/// writable, or it holds files and is not Allele's, or the user has edited a file that would be replaced.
void checkOutputFolder(const std::filesystem::path &out);

/// Replaces the files that an earlier run wrote, and leaves all others alone.
void writeSuite(const model::Program &program, const sequence::Suite &suite, const Settings &settings);

} // namespace allele::writer

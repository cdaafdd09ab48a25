// Turns what the search found into the folder that the user gets. See docs/suite.md.
#pragma once

#include "runtime/sequence/Suite.h"
#include "runtime/writer/OutputFolder.h"

namespace allele::writer {

struct Settings {
  std::filesystem::path out;
  std::vector<std::string> linkFlags;
};

/// All that a run puts in the folder.
struct Draft {
  Files suite;
  /// Those of its subfolder, which change with every run and so have a manifest of their own.
  Files report;
};

/// Throws a Refusal if saveSuite would refuse the folder: it is not
/// writable, or it holds files and is not Allele's, or the user has edited a file that would be replaced.
void checkOutputFolder(const std::filesystem::path &out);

/// Gives each test its name and file, and each change its lines. Takes out the tests that no file could hold.
Draft draftSuite(const model::Program &program, sequence::Suite &suite, const Settings &settings);

/// Replaces the files that an earlier run wrote, and leaves all others alone.
void saveSuite(const Draft &draft, const std::filesystem::path &out);

} // namespace allele::writer

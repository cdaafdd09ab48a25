// What a project's build folder says of how the project is compiled and linked.
#pragma once

#include "driver/project/Flags.h"

namespace allele::project {

struct Compilation {
  std::filesystem::path source;
  std::filesystem::path folder;
  Language language = Language::C;
  Flags flags;
};

struct BuildFolder {
  std::filesystem::path path;
  /// The project's top folder, if the build system has recorded it.
  std::optional<std::filesystem::path> root;
  /// Of C and C++ sources that exist. One source may have several.
  std::vector<Compilation> compilations;
  /// Every library, and every object that is not of C or C++, as in Flags::link.
  std::vector<std::string> libraries;
};

/// Reads compile_commands.json, which `path` may name itself, or else what allele-cc has noted beneath it.
/// Throws InputError if there is neither, or if one is damaged.
BuildFolder readBuildFolder(const std::filesystem::path &path);

} // namespace allele::project

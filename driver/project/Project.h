// Chooses what to test among all that a project builds. See docs/projects.md.
#pragma once

#include "driver/project/BuildFolder.h"
#include "driver/project/Subject.h"

namespace allele::project {

/// `files` are sources, headers or folders; with none, it is the whole project. `flags` come after each
/// source's own. Throws InputError if that leaves nothing to test.
Subject describeProject(const BuildFolder &build, const std::vector<std::string> &files,
                        const std::vector<std::string> &flags,
                        const std::vector<std::filesystem::path> &excluded);

/// Whether the name of a source, or of a folder between `top` and it, is that of tests or examples.
bool isTest(const std::filesystem::path &top, const std::filesystem::path &source);
/// The same for other people's code.
bool isForeign(const std::filesystem::path &top, const std::filesystem::path &source);

} // namespace allele::project

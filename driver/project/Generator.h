// The subject, compiled with the plugin and linked with the runtime.
#pragma once

#include "driver/project/Flags.h"
#include "runtime/writer/OutputFolder.h"

#include <filesystem>

namespace allele::project {

struct Source {
  std::filesystem::path path;     // as the user named it, but absolute
  std::filesystem::path compiled; // the same, or the source that includes a header
  Language language = Language::C;
  bool isHeader = false;
};

struct Subject {
  std::vector<Source> sources;
  Flags flags;
};

/// Takes each file once. Throws InputError if one is missing, or is neither C nor C++.
Subject describeSubject(const std::vector<std::string> &files, const std::vector<std::string> &flags);

/// Has each header compiled through a source of one line, which the caller must write beneath `folder`.
writer::Files giveHeadersSources(Subject &subject, const std::filesystem::path &folder);

/// In C++, a public header that no source includes may still hold code, such as the bodies of templates. If
/// `api` names several headers and they compile together, adds a source that includes them all, as the first.
writer::Files giveApiASource(Subject &subject, const std::vector<std::filesystem::path> &api,
                             const std::filesystem::path &folder);

/// Builds in `folder`, and gives the program. Throws InputError with the compiler's own diagnostics.
std::filesystem::path buildGenerator(const Subject &subject, const std::filesystem::path &folder,
                                     unsigned jobs);

/// For messages: relative if it lies beneath the working directory, and otherwise absolute.
std::string shownPath(const std::filesystem::path &path);

} // namespace allele::project

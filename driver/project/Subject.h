// The code to test: its sources, how each is compiled, and what it may need besides.
#pragma once

#include "driver/project/Flags.h"
#include "runtime/os/Process.h"
#include "runtime/writer/OutputFolder.h"

namespace allele::project {

struct Source {
  std::filesystem::path path;     // as the user or the build named it, but absolute
  std::filesystem::path compiled; // the same, or the source that includes a header
  Language language = Language::C;
  std::vector<std::string> flags;
  std::filesystem::path folder; // that the flags' paths are relative to
  /// What the project's own build makes of it, if that is known.
  std::filesystem::path object;
  bool isHeader = false;
  /// The user has asked for it, so it is an error if it cannot be used.
  bool isNamed = true;

  /// Clang's command for it, with these flags last.
  os::Command compilation(const std::vector<std::string> &step) const;
};

struct LeftOut {
  std::filesystem::path path;
  std::string reason;
};

struct Subject {
  std::vector<Source> sources;
  std::vector<std::string> link;
  /// Files that are not under test, or folders of them.
  std::vector<std::filesystem::path> excluded;
  std::vector<LeftOut> leftOut;

  // What a project offers for the symbols that the sources leave undefined.
  bool isProject = false;
  std::vector<Source> spares;
  std::vector<std::string> spareLibraries; // as Flags::link
};

/// By its extension; nothing if it is no C or C++ file. A .h file is C.
std::optional<Language> languageOf(const std::filesystem::path &path);

/// The user's own flags. Says which Clang does not know, and throws InputError if one is a file to compile.
Flags readUserFlags(const std::vector<std::string> &words);
/// Throws InputError if the file is missing, or is neither C nor C++.
Source sourceNamed(const std::filesystem::path &path, const Flags &flags);
/// Takes each file once.
Subject describeSubject(const std::vector<std::string> &files, const std::vector<std::string> &flags);

/// Has each header compiled through a source of one line, which the caller must write beneath `folder`.
writer::Files giveHeadersSources(Subject &subject, const std::filesystem::path &folder);

/// In C++, a public header that no source includes may still hold code, such as the bodies of templates. If
/// `api` names several headers and they compile together, adds a source that includes them all, as the first.
writer::Files giveApiASource(Subject &subject, const std::vector<std::filesystem::path> &api,
                             const std::filesystem::path &folder);

/// For messages: relative if it lies beneath the working directory, and otherwise absolute.
std::string shownPath(const std::filesystem::path &path);

} // namespace allele::project

// The suite as a CMake project: its files, and what is built from them.
#pragma once

#include "runtime/writer/Flags.h"
#include "runtime/writer/OutputFolder.h"

#include <string>
#include <vector>

namespace allele::writer {

/// One of the suite's own files that is compiled.
struct Source {
  std::string path; // in the suite's folder
  Flags flags;
};

struct Executable {
  std::string name;
  std::vector<Source> sources;
  /// Paths of the support files that it is built with.
  std::set<std::string> support;
  /// One of its files includes a source of the subject's.
  bool includesSource = false;
};

/// Where a test was written.
struct TestEntry {
  std::string name; // "Suite.Name"
  std::string program;
  std::string file;
  std::size_t firstLine = 0; // of its comment
  std::size_t lastLine = 0;  // of its closing brace
  std::size_t statements = 0;
  const sequence::ObservedTest *observed = nullptr;
};

struct Project {
  Files files;
  std::vector<Executable> programs;
  std::vector<Executable> reproducers; // parallel to Suite::faults
  std::vector<Source> stubs;
  std::vector<TestEntry> tests;

  bool has(const std::string &path) const { return files.contains(path); }
};

inline const char *extensionOf(model::Language language) {
  return language == model::Language::C ? ".c" : ".cpp";
}

} // namespace allele::writer

// What a source file must include and define, and how it must be compiled, to hold a test.
#pragma once

#include "runtime/sequence/Suite.h"

#include <set>
#include <string>
#include <vector>

namespace allele::writer {

struct Requirements {
  model::UnitId home = model::kNo<model::UnitId>;
  model::Language language = model::Language::Cxx;
  std::set<model::UnitId> units;      // whose flags apply
  std::set<std::string> headers;      // the subject's, less those that the home source includes
  std::set<std::string> includes;     // standard headers
  std::vector<std::uint32_t> helpers; // in the order of their definitions

  bool isInternal = false;
  bool isIsolated = false;
  bool usesEnvironment = false;
  bool failsAllocations = false;

  /// Both must have the same home and language.
  void merge(const Requirements &other);
};

Requirements requirementsOf(const model::Program &program, const sequence::ObservedTest &observed);

/// Whether the source and the headers that it lacks both include one that has no guard.
bool includesAHeaderTwice(const model::Program &program, const Requirements &needs);

/// The call that the test is about.
const model::LinkedCallable &focusOf(const model::Program &program, const sequence::ObservedTest &observed);

/// Whether C includes the header, and nothing in it shows that C++ may.
bool isPlainC(const model::Program &program, const std::string &header);

} // namespace allele::writer

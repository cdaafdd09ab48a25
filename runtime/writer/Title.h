// What a test is called, and the comment above it. Both come from the code that it reaches.
#pragma once

#include "runtime/sequence/Suite.h"
#include "runtime/writer/Vocabulary.h"

#include <set>
#include <string>
#include <vector>

namespace allele::writer {

struct Title {
  std::string suite;
  std::string name;
  std::vector<std::string> comment; // lines of plain text

  std::string fullName() const { return suite + "." + name; }
};

/// Unless the test has a name already, gives it one that is not in `taken`, and adds it there.
Title claimTitle(const model::Program &program, const Vocabulary &vocabulary,
                 const sequence::ObservedTest &observed, std::set<std::string> &taken);

/// "ns::Money::operator+=" is Plus, Assign.
std::vector<std::string> wordsOfFunction(const std::string &qualifiedName);

/// "stack.cpp:12"
std::string placeName(const std::string &file, std::uint32_t line);

} // namespace allele::writer

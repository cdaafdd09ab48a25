// The statements of one test.
#pragma once

#include "runtime/writer/Scope.h"

namespace allele::writer {

struct TestBody {
  std::string text;               // indented lines, without the braces
  std::size_t statements = 0;     // besides assertions
  std::set<std::string> includes; // standard headers
};

TestBody writeBody(const model::Program &program, const Vocabulary &vocabulary,
                   const sequence::ObservedTest &observed, const Style &style);

/// Whether it is written with the support code that forks.
bool runsIsolated(const sequence::ObservedTest &observed);

} // namespace allele::writer

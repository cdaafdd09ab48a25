// The compiler flags of emitted files.
#pragma once

#include "runtime/writer/Requirements.h"
#include "runtime/writer/Scope.h"

#include <string>
#include <vector>

namespace allele::writer {

/// One word of a command: `option`, then `path` if it takes one.
struct Flag {
  std::string option;
  std::string path; // absolute

  auto operator<=>(const Flag &) const = default;
};

using Flags = std::vector<Flag>;

/// Its own, without warnings, and with `main` renamed.
Flags flagsOfSubject(const model::Program &program, model::UnitId unit);
/// Those of the units that it needs, in its own language, and at least C++14 if that is C++.
Flags flagsOfTest(const model::Program &program, const Requirements &needs);

Style styleOf(const model::Program &program, const Requirements &needs, bool isReproducer);

/// The name that the unit's `main` links under; empty if it has none.
std::string mainOf(const model::Program &program, model::UnitId unit);

} // namespace allele::writer

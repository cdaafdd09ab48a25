// The formula of one query, as it is being built.
#pragma once

#include "driver/solve/Code.h"
#include "driver/solve/Operations.h"

namespace allele::solve {

/// Something that holds whenever control is on the path.
struct Assumption {
  const Path *path = nullptr;
  Term holds;
  std::uint32_t line = 0;
};

/// A claim is broken if control is on the path, and the condition holds.
struct Breach {
  const Path *path = nullptr;
  Term condition;
  std::size_t assumptionsBefore = 0;
};

struct World {
  World(Code &code, Terms &terms, Mode mode)
      : code(code), terms(terms), mode(mode), paths(terms),
        memory(terms, paths, code.module().getDataLayout(), mode),
        operations(terms, memory, code.module().getDataLayout(), code.library()) {}

  Code &code;
  Terms &terms;
  Mode mode;
  Paths paths;
  Memory memory;
  Operations operations;
  std::vector<Assumption> assumptions;
};

} // namespace allele::solve

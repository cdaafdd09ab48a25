// From code addresses in this binary to lines of the subject.
#pragma once

#include "runtime/model/Program.h"

#include <array>
#include <optional>
#include <span>

namespace allele::app {

using Stack = std::array<std::uint32_t, 8>;

struct SourcePlace {
  std::string file;
  std::uint32_t line = 0;
  std::string function;
};

/// For each stack, its innermost frame in one of the subject's own files, if it has one.
std::vector<std::optional<SourcePlace>> locateInSubject(const model::Program &program,
                                                        std::span<const Stack> stacks);

} // namespace allele::app

// hints.txt: values and calls that the user suggests. See docs/explain.md.
#pragma once

#include "runtime/search/Hints.h"

namespace allele::app {

struct HintFile {
  search::Hints hints;
  /// A sequence that calls what the subject does not have is left out, since that may be so in this run only.
  std::vector<std::string> warnings;
};

/// Throws std::runtime_error, naming `fileName` and the line, for a line that is not a hint.
HintFile parseHints(const model::Program &program, std::string_view text, const std::string &fileName);

} // namespace allele::app

// Chooses the tests of a generated suite that a change can affect. See docs/regression.md.
#pragma once

#include "driver/change/Comparison.h"

namespace allele::change {

struct Selection {
  std::set<std::string> tests;
  std::size_t total = 0;
  /// If this is not empty, all must run, and it says why.
  std::string doubt;
};

/// `suite` is absolute and free of links. `compare` compiles its units, and is called only if need be. Throws
/// project::InputError if reach.json is missing or damaged.
Selection selectTests(const std::filesystem::path &suite, const History &history,
                      const std::function<Comparison()> &compare);

/// The lines of the generator's --only: the changed functions, and those that use changed data.
std::string describeChangedCode(const Comparison &comparison, const Overlay &then);

} // namespace allele::change

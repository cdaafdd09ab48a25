// The criteria whose goals no counter in the code stands for. See docs/criteria.md.
#pragma once

#include "runtime/exec/Monitor.h"

#include <filesystem>
#include <memory>

namespace allele::criteria {

/// Adds the goals of the program's criteria to it. Null if none needs a monitor. A process has one at most,
/// and each fork of it starts with nothing bound. Throws std::runtime_error if one of `machines` is at fault.
std::unique_ptr<exec::Monitor> makeMonitor(model::Program &program,
                                           const std::vector<std::filesystem::path> &machines);

} // namespace allele::criteria

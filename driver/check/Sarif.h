// Reads any tool's findings in SARIF 2.1.0.
#pragma once

#include "driver/check/Finding.h"

#include <filesystem>

namespace allele::check {

/// Leaves out results that are suppressed, that passed, or that have no line. A relative path with no base
/// starts from the working directory. Throws project::InputError, naming the file and the cause.
std::vector<Finding> readSarif(const std::filesystem::path &path);

} // namespace allele::check

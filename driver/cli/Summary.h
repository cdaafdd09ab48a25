// The few lines that `allele gen` ends with.
#pragma once

#include <filesystem>
#include <string>

namespace allele::cli {

/// From the report.json of the verified suite in `out`.
std::string summarise(const std::filesystem::path &out, double seconds);

/// The same for `allele check`, with each fault and security finding.
std::string summariseFindings(const std::filesystem::path &out, double seconds);

} // namespace allele::cli

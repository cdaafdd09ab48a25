// The few lines that `allele gen` ends with.
#pragma once

#include <filesystem>
#include <string>

namespace allele::cli {

/// "1 test", "2 tests".
std::string counted(std::size_t count, std::string_view noun);

/// From the report.json of the verified suite in `out`.
std::string summarise(const std::filesystem::path &out, double seconds);

/// The same for `allele check`, with each fault and security finding.
std::string summariseFindings(const std::filesystem::path &out, double seconds);

} // namespace allele::cli

#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace allele::ast {

/// Picks model::Unit::flags out of the arguments of `clang -cc1`, which ran in `directory`.
std::vector<std::string> portableFlags(std::span<const std::string> arguments,
                                       const std::filesystem::path &directory);

} // namespace allele::ast

// Reads what the user gives with --seeds.
#pragma once

#include "runtime/search/Search.h"

#include <filesystem>

namespace allele::app {

/// A folder stands for every file beneath it. A libFuzzer dictionary (.dict) or a C or C++ source gives its
/// string literals; any other file is one sample. Throws std::runtime_error if a path cannot be read.
void readSeeds(const std::filesystem::path &path, search::Settings &settings);

/// `text` starts just after a backslash, and is moved past the escape. It must not be empty.
char takeEscape(std::string_view &text);

/// The contents of each double-quoted literal, with C's escapes undone. Lines that start with '#' have none.
std::vector<std::string> findLiterals(std::string_view text);

} // namespace allele::app

// Allele's own programs that a generator starts.
#pragma once

#include <filesystem>
#include <string>

namespace allele::app {

/// `allele config libs` puts their folder on the binary's library search path. Empty if it is not there.
std::filesystem::path findTool(const std::string &name);

} // namespace allele::app

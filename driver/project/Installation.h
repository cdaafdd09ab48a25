// Where Allele's other parts are, and the tools that it runs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace allele::project {

// These lie in ../lib/allele from the running program. Each throws InputError if its file is missing.
std::filesystem::path pluginPath();
std::filesystem::path rankerPath();
/// What turns instrumented objects into a program, with either clang or clang++.
std::vector<std::string> runtimeLinkFlags();
/// What a build of tests needs for `allele mutate` and `allele locate`.
std::vector<std::string> tracingFlags();
std::filesystem::path tracerPath();

// Each throws InputError, naming the Debian package, if the tool is missing.
std::filesystem::path llvmTool(const std::string &name, const std::string &package);
std::filesystem::path toolInPath(const std::string &name, const std::string &package);
std::filesystem::path cCompiler();
std::filesystem::path cxxCompiler();

} // namespace allele::project

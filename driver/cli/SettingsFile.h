// allele.toml: a project's options, so that `allele gen` needs no more words.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace allele::cli {

constexpr const char *kSettingsFile = "allele.toml";

struct Setting {
  std::string name;
  std::vector<std::string> values; // as the command line would spell them
  std::string place;               // "allele.toml:3"
};

/// None if there is no such file. Throws project::InputError, naming the file, the line and the cause.
std::vector<Setting> readSettings(const std::filesystem::path &path);

} // namespace allele::cli

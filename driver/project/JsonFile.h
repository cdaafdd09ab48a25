#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <optional>

namespace allele::project {

using Json = nlohmann::ordered_json;

/// Nothing unless the file holds one JSON object, nested no more than 64 deep. Throws std::system_error if it
/// cannot be read.
std::optional<Json> readJsonObject(const std::filesystem::path &path);

} // namespace allele::project

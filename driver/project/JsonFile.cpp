#include "driver/project/JsonFile.h"

#include "runtime/os/Files.h"

namespace allele::project {
namespace {

constexpr std::size_t kDeepest = 64;

/// Copying and printing a value both recurse.
bool isTooDeep(const Json &value, std::size_t depth = 0) {
  return value.is_structured() &&
         (depth == kDeepest || std::any_of(value.begin(), value.end(),
                                           [&](const Json &part) { return isTooDeep(part, depth + 1); }));
}

} // namespace

std::optional<Json> readJsonObject(const std::filesystem::path &path) {
  Json json = Json::parse(os::readText(path), nullptr, /*allow_exceptions=*/false);
  return json.is_object() && !isTooDeep(json) ? std::optional(std::move(json)) : std::nullopt;
}

} // namespace allele::project

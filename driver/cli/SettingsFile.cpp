#include "driver/cli/SettingsFile.h"

#include "driver/project/Errors.h"
#include "runtime/os/Files.h"

#include <fmt/format.h>
#include <toml++/toml.h>

namespace allele::cli {
namespace {

using project::InputError;

constexpr std::int64_t kVersion = 1;

constexpr std::size_t kLargestFile = 1 << 20;
/// The parser recurses on each part of a dotted key, and no setting has one.
constexpr std::ptrdiff_t kMostDotsInALine = 1000;

std::string spelled(const toml::node &value, const Setting &setting) {
  if (const auto *text = value.as_string(); text && !text->get().empty())
    return text->get();
  if (const auto *integer = value.as_integer())
    return std::to_string(integer->get());
  if (const auto *real = value.as_floating_point())
    return fmt::format("{}", real->get());
  if (const auto *flag = value.as_boolean())
    return fmt::format("{}", flag->get());
  throw InputError(setting.place + ": `" + setting.name +
                   "` must be a number, true or false, a string that is not empty, or a list of those");
}

void checkSize(std::string_view text, const std::filesystem::path &path) {
  std::ptrdiff_t dots = 0;
  for (const char c : text.substr(0, kLargestFile)) {
    dots = c == '\n' || c == ',' ? 0 : dots + (c == '.');
    if (dots > kMostDotsInALine || text.size() > kLargestFile)
      throw InputError(path.string() + " is larger than 1 MB, or has a key of more than 1000 parts");
  }
}

} // namespace

std::vector<Setting> readSettings(const std::filesystem::path &path) try {
  std::vector<Setting> settings;
  const std::string text = std::filesystem::exists(path) ? os::readText(path) : "";
  checkSize(text, path);
  for (const auto &[key, value] : toml::parse(text)) {
    Setting setting{.name = std::string(key.str()),
                    .place = fmt::format("{}:{}", path.string(), key.source().begin.line)};
    if (setting.name == "version") {
      if (value.value<std::int64_t>() != kVersion)
        throw InputError(setting.place + ": this Allele reads only version " + std::to_string(kVersion));
      continue;
    }
    if (const toml::array *list = value.as_array())
      for (const toml::node &item : *list)
        setting.values.push_back(spelled(item, setting));
    else
      setting.values = {spelled(value, setting)};
    settings.push_back(std::move(setting));
  }
  return settings;
} catch (const toml::parse_error &error) {
  throw InputError(fmt::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
}

} // namespace allele::cli

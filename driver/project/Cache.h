// Keeps compiled objects between runs, by their inputs' contents, through ccache. The user's own cache and
// its settings play no part.
#pragma once

#include "runtime/os/Process.h"

namespace allele::project {

class Cache {
public:
  /// `work` is a folder for this run's own files. Throws InputError if ccache is missing.
  explicit Cache(const std::filesystem::path &work);

  /// For a build that runs its compilers through `launcher`. Each must write a dependency file.
  const std::filesystem::path &launcher() const { return launcher_; }
  const std::map<std::string, std::string> &environment() const { return environment_; }

  /// The same command, cached along with the plugin and its settings.
  os::Command instrumented(os::Command compilation) const;
  /// How many of those have found their objects.
  std::size_t hits() const;

private:
  std::filesystem::path launcher_;
  std::filesystem::path log_;
  std::filesystem::path pluginSettings_;
  std::map<std::string, std::string> environment_;
};

} // namespace allele::project

// A new private folder under the system's temporary one.
#pragma once

#include <filesystem>
#include <string_view>

namespace allele::os {

/// Removed with its contents on destruction, whatever permissions were left in it.
class TemporaryFolder {
public:
  explicit TemporaryFolder(std::string_view prefix = "allele");
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  /// Absolute, and free of links.
  const std::filesystem::path &path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace allele::os

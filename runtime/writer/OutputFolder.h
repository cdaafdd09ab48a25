// The folder that a suite is written to. A manifest of hashes tells Allele's files from the user's.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace allele::writer {

/// Contents by path, relative to the folder.
using Files = std::map<std::string, std::string>;

/// The folder cannot be written, or the user would lose work. The message names the file and the remedy.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws a Refusal, or what os::writeFile does.
class OutputFolder {
public:
  /// Reads the manifest, if there is one.
  explicit OutputFolder(std::filesystem::path root);

  bool hasManifest() const { return hasManifest_; }
  /// Whether the file is there, and is one that Allele wrote.
  bool holds(const std::string &path) const;

  /// Throws unless the folder can be written, is empty or Allele's, and has none of Allele's files edited.
  void check() const;
  /// Makes `files` all that Allele has there. Throws before it changes anything if the user would lose work.
  void replace(const Files &files);
  /// Rewrites or adds one file, which stays Allele's. Throws if the user would lose work.
  void update(const std::string &path, std::string_view contents);
  /// Deletes one of Allele's files.
  void remove(const std::string &path);

private:
  bool isUntouched(const std::string &path) const;
  void requireUntouched(const std::string &path) const;
  void record(const std::string &path, std::string_view contents);
  void forget(const std::string &path);
  void saveManifest() const;

  std::filesystem::path root_;
  /// Paths and hashes. While a file is being replaced it has two, so that an interrupted run can resume.
  std::set<std::pair<std::string, std::string>> entries_;
  bool hasManifest_ = false;
};

} // namespace allele::writer

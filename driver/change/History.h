// What git knows of the files since a revision.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace allele::change {

/// A version of the working tree, as the texts that differ from it. Nothing stands for a file that it lacks.
using Overlay = std::map<std::filesystem::path, std::optional<std::string>>;

/// Whether its name is that of a source, or of something that sources include.
bool isCode(const std::filesystem::path &path);

/// Paths are absolute, and free of links.
class History {
public:
  /// Of the repository around the working directory. Throws project::InputError if there is none, or if it
  /// has no such revision.
  explicit History(const std::string &revision);

  /// The tracked files that differ between the revision and the working tree.
  const std::set<std::filesystem::path> &changed() const { return changed_; }
  /// Those that are neither tracked nor ignored.
  const std::set<std::filesystem::path> &untracked() const { return untracked_; }
  /// The code as it was at the revision, but for untracked files beneath `spared`.
  Overlay codeThen(const std::filesystem::path &spared) const;
  /// A recent version of the file whose text has this os::digestOf.
  std::optional<std::string> findText(const std::filesystem::path &path, const std::string &digest) const;

private:
  std::optional<std::string> git(std::vector<std::string> words) const;
  std::set<std::filesystem::path> listed(std::vector<std::string> words) const;
  std::optional<std::string> textAt(const std::string &commit, const std::filesystem::path &path) const;

  std::filesystem::path top_;
  std::string commit_;
  std::set<std::filesystem::path> changed_;
  std::set<std::filesystem::path> untracked_;
};

} // namespace allele::change

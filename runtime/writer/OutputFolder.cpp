#include "runtime/writer/OutputFolder.h"

#include "runtime/os/Files.h"

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace allele::writer {
namespace {

namespace fs = std::filesystem;

constexpr const char *kManifest = ".allele-manifest";
constexpr std::string_view kManifestHeading = "allele-manifest 1";

/// These need no manifest. The user writes the first two, and the search saves the third as it goes.
bool isInput(const std::string &path) {
  return path == "rules.txt" || path == "hints.txt" || path == "corpus.json";
}

/// The report depends on time, which the manifest must not.
bool isMeantToChange(const std::string &path) {
  return isInput(path) || path == "report.json";
}

/// A checkout that converts line endings has edited nothing.
std::string hashOf(std::string_view contents) {
  std::string text(contents);
  std::erase(text, '\r');
  return os::digestOf(text);
}

/// An unchanged file keeps its time, so that builds leave it alone.
void writeIfChanged(const fs::path &path, std::string_view contents) {
  if (!fs::exists(path) || os::readFile(path) != contents)
    os::writeFile(path, contents);
}

bool staysInside(const fs::path &path) {
  return !path.empty() && path.is_relative() && std::ranges::count(path, fs::path("..")) == 0;
}

[[noreturn]] void refuse(const fs::path &path, const std::string &reason) {
  throw Refusal(path.string() + " " + reason + ", or choose another folder with --out");
}

} // namespace

OutputFolder::OutputFolder(fs::path root) : root_(std::move(root)) {
  std::error_code unreadable;
  hasManifest_ = fs::exists(root_ / kManifest, unreadable);
  if (!hasManifest_)
    return;
  std::string text = os::readFile(root_ / kManifest);
  std::erase(text, '\r');
  std::istringstream lines(text);
  std::string line;
  if (!std::getline(lines, line) || line != kManifestHeading)
    refuse(root_ / kManifest, "is not from this version of Allele: remove the folder");
  while (std::getline(lines, line)) {
    const std::size_t space = line.find(' ');
    if (space == std::string::npos || !staysInside(line.substr(space + 1)))
      refuse(root_ / kManifest, "is damaged: remove the folder");
    entries_.emplace(line.substr(space + 1), line.substr(0, space));
  }
}

bool OutputFolder::isUntouched(const std::string &path) const {
  const fs::file_status status = fs::symlink_status(root_ / path);
  return isMeantToChange(path) || !fs::exists(status) ||
         (fs::is_regular_file(status) && entries_.contains({path, hashOf(os::readFile(root_ / path))}));
}

bool OutputFolder::holds(const std::string &path) const {
  const auto entry = entries_.lower_bound({path, ""});
  return entry != entries_.end() && entry->first == path && fs::exists(root_ / path);
}

void OutputFolder::requireUntouched(const std::string &path) const {
  if (!isUntouched(path))
    refuse(root_ / path, holds(path) ? "was edited after Allele wrote it: move it away, or delete it"
                                     : "was not written by Allele, which needs its name: move it away");
}

void OutputFolder::check() const {
  fs::path existing = fs::absolute(root_);
  std::error_code unreadable;
  while (!fs::exists(existing, unreadable))
    existing = existing.parent_path();
  if (!fs::is_directory(existing))
    refuse(existing, "is not a folder: move it");
  if (access(existing.c_str(), W_OK | X_OK) != 0)
    refuse(existing, "is not writable: change its permissions");
  if (!hasManifest_ && fs::exists(root_))
    for (const fs::directory_entry &entry : fs::directory_iterator(root_))
      if (!isInput(entry.path().filename()) && !os::isDraft(entry))
        refuse(root_, "holds files that Allele did not write: empty it");
  for (const auto &[path, hash] : entries_)
    requireUntouched(path);
}

void OutputFolder::replace(const Files &files) {
  check();
  for (const auto &[path, contents] : files)
    requireUntouched(path);

  const auto previous = entries_;
  for (const auto &[path, contents] : files)
    record(path, contents);
  saveManifest();
  for (const auto &[path, hash] : previous)
    if (!files.contains(path))
      remove(path);
  entries_.clear();
  for (const auto &[path, contents] : files) {
    writeIfChanged(root_ / path, contents);
    record(path, contents);
  }
  saveManifest();

  std::set<fs::path> folders = {root_};
  for (const auto &[path, contents] : files)
    folders.insert((root_ / path).parent_path());
  for (const fs::path &folder : folders)
    for (const fs::path &file : std::vector<fs::path>(fs::directory_iterator(folder), {}))
      if (os::isDraft(file))
        fs::remove(file);
}

void OutputFolder::update(const std::string &path, std::string_view contents) {
  requireUntouched(path);
  record(path, contents);
  saveManifest();
  writeIfChanged(root_ / path, contents);
  forget(path);
  record(path, contents);
  saveManifest();
}

void OutputFolder::remove(const std::string &path) {
  requireUntouched(path);
  fs::remove(root_ / path);
  std::error_code isNotEmpty;
  if (const fs::path folder = fs::path(path).parent_path();
      !folder.empty() && !fs::is_symlink(root_ / folder))
    fs::remove(root_ / folder, isNotEmpty);
  forget(path);
  saveManifest();
}

void OutputFolder::record(const std::string &path, std::string_view contents) {
  if (!isMeantToChange(path))
    entries_.emplace(path, hashOf(contents));
}

void OutputFolder::forget(const std::string &path) {
  std::erase_if(entries_, [&](const auto &entry) { return entry.first == path; });
}

void OutputFolder::saveManifest() const {
  std::string text = std::string(kManifestHeading) + "\n";
  for (const auto &[path, hash] : entries_)
    text.append(hash).append(" ").append(path).append("\n");
  os::writeFile(root_ / kManifest, text);
}

} // namespace allele::writer

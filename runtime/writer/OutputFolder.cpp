#include "runtime/writer/OutputFolder.h"

#include "runtime/os/Files.h"

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <unistd.h>

namespace allele::writer {
namespace {

namespace fs = std::filesystem;

constexpr const char *kManifest = ".allele-manifest";
constexpr std::string_view kManifestHeading = "allele-manifest 1";

/// The user edits the rules, and the driver edits the report.
bool isMeantToChange(const std::string &path) {
  return path == "rules.txt" || path == "report.json";
}

/// FNV-1a. A checkout that converts line endings has edited nothing.
std::string hashOf(std::string_view contents) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : contents)
    if (c != '\r')
      hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4)
    digits += "0123456789abcdef"[hash >> shift & 0xF];
  return digits;
}

bool staysInside(const fs::path &path) {
  return !path.empty() && path.is_relative() && std::ranges::count(path, fs::path("..")) == 0;
}

[[noreturn]] void refuse(const fs::path &path, const std::string &reason) {
  throw std::runtime_error(path.string() + " " + reason + ", or choose another folder with --out");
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
      if (entry.path().filename() != "rules.txt")
        refuse(root_, "holds files that Allele did not write: empty it");
  for (const auto &[path, hash] : entries_)
    if (!isUntouched(path))
      refuse(root_ / path, "was edited after Allele wrote it: move it away, or delete it");
}

void OutputFolder::replace(const Files &files) {
  check();
  for (const auto &[path, contents] : files)
    if (!isUntouched(path))
      refuse(root_ / path, "was not written by Allele, which needs its name: move it away");

  const auto previous = entries_;
  for (const auto &[path, contents] : files)
    record(path, contents);
  saveManifest();
  for (const auto &[path, hash] : previous)
    if (!files.contains(path))
      remove(path);
  entries_.clear();
  for (const auto &[path, contents] : files) {
    os::writeFile(root_ / path, contents);
    record(path, contents);
  }
  saveManifest();
}

void OutputFolder::update(const std::string &path, std::string_view contents) {
  record(path, contents);
  saveManifest();
  os::writeFile(root_ / path, contents);
  forget(path);
  record(path, contents);
  saveManifest();
}

void OutputFolder::remove(const std::string &path) {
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

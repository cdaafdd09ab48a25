#include "runtime/os/Files.h"

#include "runtime/os/Descriptor.h"

#include <cerrno>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace allele::os {
namespace {

constexpr std::string_view kDraftPrefix = ".allele-draft-";

// Goes by descriptors, because a tree can be deeper than the longest path.
bool emptyFolderAt(int parent, const char *name) {
  if (::faccessat(parent, name, R_OK | W_OK | X_OK, 0) != 0)
    ::fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  const int folder = ::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0)
    return false;
  DIR *listing = ::fdopendir(folder);
  bool isEmpty = true;
  while (const dirent *entry = ::readdir(listing)) {
    const std::string_view child = entry->d_name;
    if (child == "." || child == ".." || ::unlinkat(folder, entry->d_name, 0) == 0)
      continue;
    if (errno != EISDIR || !emptyFolderAt(folder, entry->d_name) ||
        ::unlinkat(folder, entry->d_name, AT_REMOVEDIR) != 0)
      isEmpty = false;
  }
  ::closedir(listing);
  return isEmpty;
}

} // namespace

std::string readFile(const std::filesystem::path &path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::optional<std::string> contents = file.isOpen() ? file.readAll() : std::nullopt;
  if (!contents)
    throwSystemError("cannot read " + path.string());
  return std::move(*contents);
}

std::string readText(const std::filesystem::path &path) {
  return asText(readFile(path));
}

std::string asText(const std::string &bytes) {
  std::string text;
  for (std::size_t at = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < bytes.size(); ++at)
    if (bytes[at] != '\r' || bytes[at + 1] != '\n')
      text += bytes[at] == '\r' ? '\n' : bytes[at];
  return text;
}

void writeFile(const std::filesystem::path &path, std::string_view contents) {
  const std::string action = "cannot write " + path.string();
  std::error_code error;
  if (path.has_parent_path())
    std::filesystem::create_directories(path.parent_path(), error);
  if (error)
    throw std::system_error(error, action);

  const std::filesystem::path draft =
      path.parent_path() / (std::string(kDraftPrefix) + std::to_string(::gettid()));
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (file.isOpen() && file.writeAll(contents) && ::rename(draft.c_str(), path.c_str()) == 0)
    return;
  error.assign(errno, std::generic_category());
  ::unlink(draft.c_str());
  throw std::system_error(error, action);
}

bool isDraft(const std::filesystem::path &path) {
  return path.filename().string().starts_with(kDraftPrefix);
}

/// FNV-1a.
std::string digestOf(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text)
    hash = (hash ^ byte) * 0x100000001B3;
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4)
    digits += "0123456789abcdef"[hash >> shift & 0xF];
  return digits;
}

bool emptyFolder(const std::filesystem::path &folder) {
  return emptyFolderAt(AT_FDCWD, folder.c_str());
}

} // namespace allele::os

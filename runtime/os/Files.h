// Whole files. Errors are std::system_error, and name the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace allele::os {

std::string readFile(const std::filesystem::path &path);
/// Without a byte order mark, and with every line ended by '\n' alone.
std::string readText(const std::filesystem::path &path);
std::string asText(const std::string &bytes);
/// Creates missing parent folders. A reader sees the old contents or the new, never a part.
void writeFile(const std::filesystem::path &path, std::string_view contents);
/// Whether the name is that of a file which writeFile leaves behind only if its process is killed.
bool isDraft(const std::filesystem::path &path);

/// Sixteen hexadecimal digits that tell one text from another. Stored files have them, so they never change.
std::string digestOf(std::string_view text);

/// Removes all that is in a folder, whatever its permissions, and follows no link. Says whether it could.
bool emptyFolder(const std::filesystem::path &folder);

} // namespace allele::os

// Whole files. Errors are std::system_error, and name the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace allele::os {

std::string readFile(const std::filesystem::path &path);
/// Without a byte order mark, and with every line ended by '\n' alone.
std::string readText(const std::filesystem::path &path);
/// Creates missing parent folders. A reader sees the old contents or the new, never a part.
void writeFile(const std::filesystem::path &path, std::string_view contents);

/// Removes all that is in a folder, whatever its permissions, and follows no link. Says whether it could.
bool emptyFolder(const std::filesystem::path &folder);

} // namespace allele::os

// What rules.txt and hints.txt share: a line for each entry, and one that gives the format's version.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace allele::contracts {

/// Gives `read` each line without its trailing blanks, and its place as "FILE:LINE: ". Throws
/// std::runtime_error, with that place, for a later `versionLine` or if `read` throws std::invalid_argument.
void readUserLines(std::string_view text, const std::string &fileName, std::string_view versionLine,
                   const std::function<void(const std::string &line, const std::string &place)> &read);

} // namespace allele::contracts

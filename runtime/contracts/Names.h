// Reads an identifier as lower-case words, in any convention: "maxBytes" and "MAX_BYTES" have the same two.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace allele::contracts {

using Words = std::initializer_list<std::string_view>;

bool hasWord(std::string_view name, Words words);
/// For words that C runs together, as in "buflen".
bool hasWordEndingIn(std::string_view name, Words endings);

/// Functions that belong together, as packInit and packEnd would, start alike.
std::size_t commonPrefix(std::string_view first, std::string_view second);

} // namespace allele::contracts

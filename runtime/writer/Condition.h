// A condition's source text in words, for the name of a test.
#pragma once

#include "runtime/writer/Words.h"

namespace allele::writer {

/// `item->total == 0`, when false, is When, total, Is, Not, Zero. Empty if the text has no words.
Words wordsOfCondition(std::string_view text, bool side);

/// Without those that enclose all of it.
std::string_view withoutParentheses(std::string_view text);

/// Whether it has more to go by than single letters and a macro's parameters.
bool isTelling(std::string_view text);
bool isSwitchLabel(std::string_view text);

/// "Comma", "K", "Digit7", "NonAscii".
std::string characterName(char32_t code);

} // namespace allele::writer

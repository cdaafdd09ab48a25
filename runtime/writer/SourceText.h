// The lexical side of emitted code: parentheses, line breaks and comments.
#pragma once

#include "runtime/model/Interface.h"

#include <string>
#include <string_view>

namespace allele::writer {

/// The expression, in parentheses unless a postfix operator would already apply to all of it.
std::string asOperand(const std::string &expression);
/// The expression, in parentheses if the preprocessor would split it.
std::string asMacroArgument(const std::string &expression);

/// One statement of a function's body, indented, and broken into lines of 100 columns where it allows that.
std::string layOut(std::string_view statement);

/// Any bytes as one line of valid UTF-8 that displays in the order in which it is written.
std::string asDisplayText(std::string_view text);
/// A comment line that no text can end or extend.
std::string commentLine(std::string_view text, model::Language language);

/// A span of code in Markdown that no text can end.
std::string markdownCode(std::string_view text);

} // namespace allele::writer

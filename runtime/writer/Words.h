// Identifiers and the words that they are made of.
#pragma once

#include "runtime/model/Spelling.h"

#include <string>
#include <string_view>
#include <vector>

namespace allele::writer {

using Words = std::vector<std::string>;

bool isDigit(char c);
bool isIdentifierCharacter(char c);

/// Splits at changes of case, and at anything but ASCII letters and digits: "XMLNode_t" is XML, Node, t.
Words wordsOf(std::string_view text);
std::string camelCase(const Words &words);
std::string snakeCase(const Words &words);

/// "ns::Stack<a::b>::push" is ns, Stack, push. An operator keeps its symbol.
Words scopesOf(std::string_view qualifiedName);

/// The identifiers in source text that a local variable of the same name would hide.
Words unqualifiedIdentifiers(std::string_view code);

using model::join;
std::string replaceAll(std::string text, std::string_view from, std::string_view to);

} // namespace allele::writer

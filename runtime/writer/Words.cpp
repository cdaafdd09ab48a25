#include "runtime/writer/Words.h"

#include <algorithm>

namespace allele::writer {
namespace {

// The subject may have changed the locale, so <cctype> is of no use.
bool isUpper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool isLower(char c) {
  return c >= 'a' && c <= 'z';
}

std::string lowered(std::string word) {
  for (char &c : word)
    c = isUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return word;
}

} // namespace

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isIdentifierCharacter(char c) {
  return isUpper(c) || isLower(c) || isDigit(c) || c == '_';
}

Words wordsOf(std::string_view text) {
  Words words;
  bool isInWord = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (!isIdentifierCharacter(c) || c == '_') {
      isInWord = false;
      continue;
    }
    if (!isInWord ||
        (isUpper(c) && (isLower(text[at - 1]) || (at + 1 < text.size() && isLower(text[at + 1])))))
      words.emplace_back();
    words.back() += c;
    isInWord = true;
  }
  return words;
}

std::string camelCase(const Words &words) {
  std::string text;
  for (const std::string &original : words) {
    std::string word = lowered(original);
    if (!word.empty() && isLower(word[0]))
      word[0] = static_cast<char>(word[0] - 'a' + 'A');
    text += word;
  }
  return text;
}

std::string snakeCase(const Words &words) {
  return lowered(join(words, "_"));
}

Words scopesOf(std::string_view qualifiedName) {
  Words scopes(1);
  int depth = 0;
  for (std::string_view rest = qualifiedName; !rest.empty(); rest.remove_prefix(1)) {
    if (depth == 0 && scopes.back().empty() && rest.starts_with("operator")) {
      scopes.back() = rest;
      break;
    }
    if (rest[0] == '<') {
      ++depth;
    } else if (rest[0] == '>') {
      depth = std::max(depth - 1, 0);
    } else if (depth == 0 && rest.starts_with("::")) {
      scopes.emplace_back();
      rest.remove_prefix(1);
    } else if (depth == 0) {
      scopes.back() += rest[0];
    }
  }
  return scopes;
}

Words unqualifiedIdentifiers(std::string_view code) {
  Words identifiers;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::size_t start = at;
    while (at < code.size() && isIdentifierCharacter(code[at]))
      ++at;
    const std::string_view before = code.substr(0, start);
    const auto follows = [&](std::string_view text) { return before.ends_with(text); };
    if (at > start && !isDigit(code[start]) &&
        std::ranges::none_of(
            std::initializer_list<std::string_view>{".", "->", "::", "struct ", "union ", "enum "}, follows))
      identifiers.emplace_back(code.substr(start, at - start));
  }
  return identifiers;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

} // namespace allele::writer

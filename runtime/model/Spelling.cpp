#include "runtime/model/Spelling.h"

#include <cctype>

namespace allele::model {
namespace {

bool isDigit(char c) {
  return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

/// `before` and `after` are the pattern's text on either side of the argument.
std::string spellDereferenced(const std::string &pointer, std::string_view before, std::string_view after) {
  const bool standsAlone = (before.empty() || before.ends_with('(') || before.ends_with(' ')) &&
                           !after.starts_with('[') && !after.starts_with('(') && !after.starts_with("++") &&
                           !after.starts_with("--") && !after.starts_with("->");
  return standsAlone ? "*" + pointer : "(*" + pointer + ")";
}

} // namespace

std::string spellCall(const Callable &callable, std::span<const Argument> arguments) {
  const std::string_view pattern = callable.pattern;
  std::string text;
  for (std::size_t at = 0; at < pattern.size();) {
    if (pattern[at] != '$' || at + 1 == pattern.size() || !isDigit(pattern[at + 1])) {
      text += pattern[at++];
      continue;
    }
    std::size_t index = 0;
    for (++at; at < pattern.size() && isDigit(pattern[at]); ++at)
      index = index * 10 + (pattern[at] - '0');
    if (index >= arguments.size()) {
      if (text.ends_with(", "))
        text.resize(text.size() - 2);
    } else if (!arguments[index].needsDereference) {
      text += arguments[index].text;
    } else if (pattern.substr(at).starts_with('.')) {
      text += arguments[index].text + "->";
      ++at;
    } else {
      text += spellDereferenced(arguments[index].text, text, pattern.substr(at));
    }
  }
  return text;
}

std::string declare(std::string_view declarator, std::string_view name) {
  std::string text(declarator);
  std::size_t at = text.rfind('$');
  text.replace(at, 1, name);
  if (name.empty() && at > 0 && text[at - 1] == ' ')
    text.erase(at - 1, 1);
  return text;
}

std::string withConst(std::string_view declarator) {
  if (declarator.substr(0, declarator.rfind('$')).ends_with('*'))
    return declare(declarator, "const $");
  return (declarator.starts_with("const ") ? "" : "const ") + std::string(declarator);
}

std::string withIndirection(std::string_view declarator, std::string_view sigil) {
  const std::string_view suffix = declarator.substr(declarator.rfind('$') + 1);
  const std::string inner = std::string(sigil) + "$";
  return declare(declarator, suffix.starts_with('[') || suffix.starts_with('(') ? "(" + inner + ")" : inner);
}

std::string join(const std::vector<std::string> &items, std::string_view separator) {
  std::string text;
  for (const std::string &item : items) {
    if (&item != items.data())
      text += separator;
    text += item;
  }
  return text;
}

} // namespace allele::model

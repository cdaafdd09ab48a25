#include "runtime/writer/Condition.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <span>

namespace allele::writer {
namespace {

using Tokens = std::span<const std::string>;

struct Relation {
  std::string_view symbol;
  std::string_view ifTrue;
  std::string_view ifFalse;
};

constexpr Relation kRelations[] = {{"==", "Is", "IsNot"},     {"!=", "IsNot", "Is"},
                                   {"<=", "AtMost", "Above"}, {">=", "AtLeast", "Below"},
                                   {"<", "Below", "AtLeast"}, {">", "Above", "AtMost"},
                                   {"&", "Has", "Lacks"}};

/// Neither side of a comparison may crowd out the other.
constexpr std::size_t kMostOperandWords = 4;

/// The length of the template arguments that start `text`, if it seems to start with any.
std::size_t templateArgumentsLength(std::string_view text) {
  const std::size_t end = std::min(text.find(">("), text.find(">::"));
  const bool isTypes = text.starts_with('<') && end != std::string_view::npos &&
                       text.substr(0, end).find_first_of("()=|") == std::string_view::npos;
  return isTypes ? end + 1 : 0;
}

/// Leaves out template arguments and the names of casts.
Words tokenise(std::string_view text) {
  Words tokens;
  while (!text.empty()) {
    std::size_t length = 1;
    if (isIdentifierCharacter(text[0])) {
      while (length < text.size() &&
             (isIdentifierCharacter(text[length]) || (isDigit(text[0]) && text[length] == '.')))
        ++length;
    } else if (text[0] == '"' || text[0] == '\'') {
      while (length < text.size() && text[length] != text[0])
        length += text[length] == '\\' ? 2 : 1;
      ++length;
    } else if (std::string_view(" == != <= >= -> :: << >> && || ++ -- ")
                   .find(" " + std::string(text.substr(0, 2)) + " ") != std::string_view::npos) {
      length = 2;
    }
    const std::string_view token = text.substr(0, length);
    if (token != " " && !token.ends_with("_cast"))
      tokens.emplace_back(token);
    text.remove_prefix(token.size());
    if (isIdentifierCharacter(token[0]))
      text.remove_prefix(templateArgumentsLength(text));
  }
  return tokens;
}

/// The position of the bracket that closes the one at `open`, or the last position.
std::size_t closerOf(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    depth += tokens[at] == "(" || tokens[at] == "[" ? 1 : tokens[at] == ")" || tokens[at] == "]" ? -1 : 0;
    if (depth == 0)
      return at;
  }
  return tokens.size() - 1;
}

char32_t decodeCharacter(std::string_view literal) {
  if (literal.size() < 4 || literal[1] != '\\')
    return literal.size() < 3 ? '\'' : static_cast<unsigned char>(literal[1]);
  if (const std::size_t at = std::string_view("abtnvfr").find(literal[2]); at != std::string_view::npos)
    return U'\a' + at;
  std::uint32_t code = static_cast<unsigned char>(literal[2]);
  const bool isHex = literal[2] == 'x';
  std::from_chars(literal.data() + (isHex ? 3 : 2), literal.data() + literal.size(), code, isHex ? 16 : 8);
  return code;
}

Words wordsOfNumber(std::string number) {
  const bool isHex = number.starts_with("0x") || number.starts_with("0X");
  number.erase(number.find_last_not_of(isHex ? "uUlL" : "uUlLfF") + 1);
  if (!isHex && number.find('.') != std::string::npos && number.find_first_of("eE") == std::string::npos)
    number.erase(number.find_last_not_of('0') + 1);
  if (number.ends_with('.'))
    number.pop_back();
  if (number.find_first_not_of("0xX") == std::string::npos)
    return {"Zero"};
  return isHex ? Words{"0x" + number.substr(2)} : wordsOf(replaceAll(number, ".", "Point"));
}

Words wordsOfToken(const std::string &token) {
  static const std::map<std::string, Words> named = {
      {"NULL", {"Null"}}, {"nullptr", {"Null"}}, {"-", {"Minus"}}, {"+", {"Plus"}}, {"%", {"Mod"}},
      {"/", {"Over"}},    {"this", {"This"}},    {"const", {}},    {"unsigned", {}}};
  if (const auto found = named.find(token); found != named.end())
    return found->second;
  if (token[0] == '\'')
    return wordsOf(characterName(decodeCharacter(token)));
  return isDigit(token[0]) ? wordsOfNumber(token) : wordsOf(token);
}

/// Keeps what tells one operand from another: the last member of a chain, and a call's literal arguments.
Words wordsOfOperand(Tokens tokens) {
  Words words;
  std::size_t chainStart = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string &token = tokens[at];
    const bool followsName =
        at > 0 && (isIdentifierCharacter(tokens[at - 1].back()) || tokens[at - 1] == "]");
    if (token == "[") {
      at = closerOf(tokens, at);
    } else if (token == "(") {
      const std::size_t closer = closerOf(tokens, at);
      const bool isCast = !followsName && closer + 1 < tokens.size() &&
                          (isIdentifierCharacter(tokens[closer + 1][0]) || tokens[closer + 1] == "(");
      for (const std::string &argument : tokens.subspan(at, followsName ? closer - at : 0))
        if (argument[0] == '"' || argument[0] == '\'')
          std::ranges::copy(wordsOfToken(argument), std::back_inserter(words));
      at = isCast || followsName ? closer : at;
    } else if (token == "::" || token == "->" || token == ".") {
      // "items.empty()" needs its object, but "parser->state" does not.
      const bool isCall = token != "::" && at + 2 < tokens.size() && tokens[at + 2] == "(";
      words.resize(isCall ? words.size() : std::min(chainStart, words.size()));
    } else {
      chainStart = isIdentifierCharacter(token[0]) ? words.size() : chainStart;
      std::ranges::copy(wordsOfToken(token), std::back_inserter(words));
    }
  }
  words.resize(std::min(words.size(), kMostOperandWords));
  return words;
}

bool readsAsPredicate(const Words &words) {
  const std::string text = snakeCase(words);
  const auto startsIt = [&](std::string_view verb) { return text.starts_with(verb); };
  return text.ends_with("ed") ||
         std::ranges::any_of(std::initializer_list<std::string_view>{"is_", "has_", "can_", "should_"},
                             startsIt);
}

Words phrase(std::initializer_list<Words> parts) {
  Words words;
  for (const Words &part : parts)
    words.insert(words.end(), part.begin(), part.end());
  return words;
}

} // namespace

Words wordsOfCondition(std::string_view text, bool side) {
  const Words all = tokenise(text);
  Tokens tokens = all;
  if (text == "default")
    return side ? Words{"By", "Default"} : Words{"For", "Named", "Case"};
  if (isSwitchLabel(text))
    return phrase({{side ? "For" : "Unless"}, wordsOfOperand(tokens.subspan(1))});

  while (tokens.size() > 1) {
    const bool isNegation =
        tokens[0] == "!" && std::ranges::none_of(kRelations, [&](const Relation &relation) {
          return tokens[1] != "(" && std::ranges::count(tokens, relation.symbol) != 0;
        });
    if (!isNegation && (tokens[0] != "(" || closerOf(tokens, 0) + 1 != tokens.size()))
      break;
    side = side != isNegation;
    tokens = tokens.subspan(1, tokens.size() - (isNegation ? 1 : 2));
  }

  for (const Relation &relation : kRelations) {
    for (std::size_t at = 0; at < tokens.size(); at = closerOf(tokens, at) + 1)
      if (at > 0 && tokens[at] == relation.symbol)
        return phrase({{"When"},
                       wordsOfOperand(tokens.first(at)),
                       wordsOf(side ? relation.ifTrue : relation.ifFalse),
                       wordsOfOperand(tokens.subspan(at + 1))});
  }
  const Words words = wordsOfOperand(tokens);
  if (words.empty() || tokens.back() == ")" || readsAsPredicate(words))
    return words.empty() ? words : phrase({{side ? "When" : "Unless"}, words});
  return phrase({{"When"}, words, {"Is", side ? "Set" : "Unset"}});
}

std::string_view withoutParentheses(std::string_view text) {
  const Words tokens = tokenise(text);
  const bool isEnclosed =
      text.starts_with('(') && text.ends_with(')') && closerOf(tokens, 0) + 1 == tokens.size();
  return isEnclosed ? withoutParentheses(text.substr(1, text.size() - 2)) : text;
}

bool isTelling(std::string_view text) {
  return std::ranges::any_of(tokenise(text), [](const std::string &token) {
    return token.size() > 1 && token != "NULL" && token != "nullptr" && !wordsOf(token).empty();
  });
}

bool isSwitchLabel(std::string_view text) {
  return text == "default" || text.starts_with("case ");
}

std::string characterName(char32_t code) {
  static const std::map<char32_t, std::string> names = {
      {0, "Nul"},          {'\t', "Tab"},        {'\n', "Newline"},    {'\r', "CarriageReturn"},
      {'\b', "Backspace"}, {'\f', "FormFeed"},   {' ', "Space"},       {'!', "Bang"},
      {'"', "Quote"},      {'#', "Hash"},        {'$', "Dollar"},      {'%', "Percent"},
      {'&', "Ampersand"},  {'\'', "Apostrophe"}, {'(', "OpenParen"},   {')', "CloseParen"},
      {'*', "Star"},       {'+', "Plus"},        {',', "Comma"},       {'-', "Dash"},
      {'.', "Dot"},        {'/', "Slash"},       {':', "Colon"},       {';', "Semicolon"},
      {'<', "LessThan"},   {'=', "Equals"},      {'>', "GreaterThan"}, {'?', "QuestionMark"},
      {'@', "At"},         {'[', "OpenBracket"}, {'\\', "Backslash"},  {']', "CloseBracket"},
      {'^', "Caret"},      {'_', "Underscore"},  {'`', "Backtick"},    {'{', "OpenBrace"},
      {'|', "Bar"},        {'}', "CloseBrace"},  {'~', "Tilde"}};
  if (const auto found = names.find(code); found != names.end())
    return found->second;
  if (code >= 0x7F || code < ' ')
    return code > 0x7F ? "NonAscii" : "Control";
  const auto c = static_cast<char>(code);
  return (isDigit(c) ? "Digit" : c >= 'a' ? "Lower" : "") + camelCase({{c}});
}

} // namespace allele::writer

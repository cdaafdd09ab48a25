#include "runtime/writer/SourceText.h"

#include "runtime/writer/Words.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace allele::writer {
namespace {

constexpr std::size_t kColumns = 100;

/// A character of code outside any literal, with the number of brackets that are open before it.
struct Mark {
  std::size_t at = 0;
  int depth = 0;
};

/// `opening` and `closing` list the characters that count as brackets.
std::vector<Mark> marksOf(std::string_view code, std::string_view opening, std::string_view closing) {
  std::vector<Mark> marks;
  int depth = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (c == '"' || c == '\'') {
      for (++at; at < code.size() && code[at] != c; ++at)
        at += code[at] == '\\' ? 1 : 0;
      continue;
    }
    marks.push_back({at, depth});
    // An angle bracket touches what precedes it, which a binary operator never does.
    const bool isOperator =
        (c == '<' || c == '>') && (at == 0 || code[at - 1] == ' ' || code[at - 1] == '-' ||
                                   (at > 1 && code.substr(at - 2, 3) == " <<"));
    if (!isOperator && opening.find(c) != std::string_view::npos)
      ++depth;
    else if (!isOperator && depth > 0 && closing.find(c) != std::string_view::npos)
      --depth;
  }
  return marks;
}

/// Where the next line starts: after the last, shallowest comma that fits, or else as late as fits.
std::size_t chooseBreak(std::string_view code, const std::vector<Mark> &marks, std::size_t from,
                        std::size_t width) {
  std::size_t best = code.size();
  int bestCost = 0;
  for (const auto [at, depth] : marks) {
    if (at <= from)
      continue;
    const bool isSpace = code[at] == ' ';
    const bool isComma = isSpace && code[at - 1] == ',';
    const bool isBetweenLiterals = isSpace && code[at - 1] == '"';
    const bool isStart = (isSpace && code[at - 1] == '=') ||
                         (code[at] == '(' && isIdentifierCharacter(code[at - 1]) && code[at + 1] != ')');
    if (!isComma && !isBetweenLiterals && !isStart)
      continue;
    if (at - from >= width)
      return std::min(best, at + 1);
    constexpr int kPoor = 100;
    const int cost = isStart || at - from < width / 4 ? kPoor : depth;
    if (best == code.size() || cost <= bestCost) {
      best = at + 1;
      bestCost = cost;
    }
  }
  return best;
}

/// The length of the character that starts `text`, or 0 if it is malformed, a control or a change of
/// direction.
std::size_t displayableLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length == 0)
    return lead >= ' ' && lead != 0x7F ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size())
    return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (c & 0x3F);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0xA0, 0x800, 0x10000};
  const bool isExcluded = (code >= 0xD800 && code <= 0xDFFF) || (code >= 0x2028 && code <= 0x202E) ||
                          (code >= 0x2066 && code <= 0x2069);
  return code >= kSmallest[length] && code <= 0x10FFFF && !isExcluded ? length : 0;
}

} // namespace

std::string asOperand(const std::string &expression) {
  const auto isOperator = [&](Mark mark) {
    const char c = expression[mark.at];
    if (mark.depth > 0)
      return false;
    const bool endsCast = mark.at > 0 && expression[0] == '(' && expression[mark.at - 1] == ')';
    if (isIdentifierCharacter(c) || c == '(')
      return endsCast;
    return std::string_view(".:[{<>").find(c) == std::string_view::npos &&
           expression.compare(mark.at, 2, "->") != 0;
  };
  return std::ranges::any_of(marksOf(expression, "([{<", ")]}>"), isOperator) ? "(" + expression + ")"
                                                                              : expression;
}

std::string asMacroArgument(const std::string &expression) {
  const auto splits = [&](Mark mark) { return mark.depth == 0 && expression[mark.at] == ','; };
  return std::ranges::any_of(marksOf(expression, "(", ")"), splits) ? "(" + expression + ")" : expression;
}

std::string layOut(std::string_view statement) {
  const std::vector<Mark> marks = marksOf(statement, "([{<", ")]}>");
  std::string text;
  for (std::size_t from = 0; from < statement.size();) {
    const std::string indent(from == 0 ? 2 : 6, ' ');
    const std::size_t width = kColumns - indent.size();
    const std::size_t to =
        statement.size() - from <= width ? statement.size() : chooseBreak(statement, marks, from, width);
    const std::string_view line = statement.substr(from, to - from);
    text.append(indent).append(line.substr(0, line.find_last_not_of(' ') + 1)).append("\n");
    from = to;
  }
  return text;
}

std::string asDisplayText(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = displayableLength(text);
    if (length > 0)
      shown += text.substr(0, length);
    else
      shown += text[0] == '\t' || text[0] == '\n' || text[0] == '\r' ? " " : "\uFFFD";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string commentLine(std::string_view text, model::Language language) {
  std::string shown = replaceAll(asDisplayText(text), "?\?/", "?\? /");
  shown.erase(shown.find_last_not_of(' ') + 1);
  if (language == model::Language::C)
    return "/* " + replaceAll(replaceAll(shown, "*/", "* /"), "/*", "/ *") + " */\n";
  return "// " + shown + (shown.ends_with('\\') ? ".\n" : "\n");
}

std::string markdownCode(std::string_view text) {
  const std::string shown = asDisplayText(text);
  std::string fence = "`";
  while (shown.find(fence) != std::string::npos)
    fence += '`';
  const std::string padding = fence.size() > 1 ? " " : "";
  return fence + padding + shown + padding + fence;
}

} // namespace allele::writer

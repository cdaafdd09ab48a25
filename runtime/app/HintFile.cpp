#include "runtime/app/HintFile.h"

#include "runtime/app/SeedFiles.h"
#include "runtime/contracts/UserLines.h"

#include <algorithm>
#include <stdexcept>

namespace allele::app {
namespace {

using search::HintedCall;
using search::HintedValue;
using Kind = HintedValue::Kind;

constexpr std::string_view kVersionLine = "#: Allele hints, format 1";

class LineParser {
public:
  explicit LineParser(std::string_view line) : rest_(line) {}

  bool isAtEnd() {
    skipSpace();
    return rest_.empty() || rest_.starts_with('#');
  }

  bool accept(std::string_view symbol) {
    skipSpace();
    const bool isThere = rest_.starts_with(symbol);
    rest_.remove_prefix(isThere ? symbol.size() : 0);
    return isThere;
  }

  [[noreturn]] void expected(const std::string &what) {
    throw std::invalid_argument("expected " + what +
                                (isAtEnd() ? " at the end" : " before " + std::string(rest_.substr(0, 20))));
  }

  std::string name() {
    skipSpace();
    const auto *end = std::ranges::find_if(
        rest_, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '_' && c != ':'; });
    if (end == rest_.begin())
      expected("a name");
    const std::string word(rest_.begin(), end);
    rest_.remove_prefix(word.size());
    return word;
  }

  HintedValue value() {
    // Whether a call takes an object or its address is for its declaration to say.
    while (accept("&") || accept("*"))
      continue;
    if (accept("\""))
      return {.kind = Kind::Text, .text = quoted('"')};
    if (accept("'"))
      return {.kind = Kind::Number, .number = static_cast<long double>(quoted('\'').c_str()[0])};
    if (rest_.find_first_of("+-.0123456789") == 0)
      return number();
    const std::string word = name();
    if (word == "true" || word == "false")
      return {.kind = Kind::Number, .number = word == "true" ? 1.0L : 0.0L};
    return {.kind = word == "_" ? Kind::Free : Kind::Name, .text = word};
  }

  search::HintedCalls calls() {
    search::HintedCalls calls = {statement()};
    while (accept(";") && !isAtEnd())
      calls.push_back(statement());
    if (calls.size() > search::kMostCalls)
      throw std::invalid_argument("a sequence has " + std::to_string(search::kMostCalls) + " calls at most");
    return calls;
  }

private:
  void skipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  std::string quoted(char quote) {
    std::string bytes;
    while (!rest_.starts_with(quote)) {
      if (rest_.size() < 2)
        throw std::invalid_argument(std::string("a ") + quote + " is not closed");
      const char next = rest_.front();
      rest_.remove_prefix(1);
      bytes += next == '\\' ? takeEscape(rest_) : next;
    }
    rest_.remove_prefix(1);
    return bytes;
  }

  HintedValue number() {
    const std::string text(rest_);
    char *end = nullptr;
    const long double number = std::strtold(text.c_str(), &end);
    if (end == text.c_str())
      expected("a number");
    rest_.remove_prefix(std::min(text.find_first_not_of("uUlLfF", end - text.c_str()), text.size()));
    return {.kind = Kind::Number, .number = number};
  }

  /// NAME or OBJECT.NAME
  HintedCall callee() {
    HintedCall call{.name = name()};
    call.hasReceiver = accept(".") || accept("->");
    if (call.hasReceiver)
      call.arguments.push_back({.kind = Kind::Name, .text = std::exchange(call.name, name())});
    return call;
  }

  /// [VARIABLE =] CALLEE(VALUE, ...) or CALLEE = VALUE
  HintedCall statement() {
    HintedCall call = callee();
    if (accept("=")) {
      LineParser ahead = *this;
      if (ahead.value().kind != Kind::Name ||
          !(ahead.accept("(") || ahead.accept(".") || ahead.accept("->"))) {
        call.arguments.push_back(value());
        return call;
      }
      const std::string result = call.name;
      call = callee();
      call.result = result;
    }
    if (!accept("("))
      expected("( or =");
    for (bool isFirst = true; !accept(")"); isFirst = false) {
      if (!isFirst && !accept(","))
        expected(", or )");
      call.arguments.push_back(value());
    }
    return call;
  }

  std::string_view rest_;
};

void addLine(const model::Program &program, const std::string &line, const std::string &place,
             HintFile &file) {
  LineParser parser(line);
  if (parser.isAtEnd())
    return;
  if (parser.accept("value")) {
    file.hints.values.push_back(parser.value());
    if (const Kind kind = file.hints.values.back().kind; kind != Kind::Number && kind != Kind::Text)
      throw std::invalid_argument("a value is a number, a 'character' or a \"string\"");
  } else if (parser.accept("calls")) {
    const search::HintedCalls calls = parser.calls();
    const auto unknown = std::ranges::find_if(
        calls, [&](const HintedCall &call) { return findCandidates(program, call).empty(); });
    if (unknown == calls.end())
      file.hints.sequences.push_back(calls);
    else
      file.warnings.push_back(place + "tests can call no " + unknown->name + " with so many arguments");
  } else {
    parser.expected("`value` or `calls`");
  }
  if (!parser.isAtEnd())
    parser.expected("the end of the line");
}

} // namespace

HintFile parseHints(const model::Program &program, std::string_view text, const std::string &fileName) {
  HintFile file;
  contracts::readUserLines(
      text, fileName, kVersionLine,
      [&](const std::string &line, const std::string &place) { addLine(program, line, place, file); });
  return file;
}

} // namespace allele::app

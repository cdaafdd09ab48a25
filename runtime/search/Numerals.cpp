#include "runtime/search/Numerals.h"

#include <algorithm>
#include <charconv>

namespace allele::search {
namespace {

void appendInteger(std::string &text, const Constants &constants, Random &random) {
  const auto magnitude =
      static_cast<std::int64_t>(random.oneIn(2) ? random.below(11) : random.logarithmic(12));
  text += std::to_string(random.oneIn(3)   ? random.pick(constants.integers)
                         : random.oneIn(6) ? -magnitude
                                           : magnitude);
}

} // namespace

std::string_view spellReal(std::array<char, 32> &room, double value) {
  return {room.data(), std::to_chars(room.begin(), room.end(), value).ptr};
}

void appendNumeral(std::string &text, const Constants &constants, Random &random) {
  std::array<char, 32> room{};
  if (random.oneIn(6))
    text += spellReal(room, random.pick(constants.reals));
  else if (random.oneIn(6))
    text += spellReal(room, (static_cast<double>(random.logarithmic(11)) - 16) / 8);
  else
    appendInteger(text, constants, random);
}

void appendScanned(std::string &text, std::string_view format, const Constants &constants, Random &random) {
  for (std::size_t start = 0; start < format.size();) {
    const std::size_t percent = format.find('%', start);
    text += format.substr(start, percent - start);
    const std::size_t letter = percent == std::string_view::npos
                                   ? percent
                                   : format.find_first_not_of("*0123456789hlLjzt", percent + 1);
    if (letter == std::string_view::npos)
      return;
    start = letter + 1;
    const auto isOneOf = [&](std::string_view letters) {
      return letters.find(format[letter]) != std::string_view::npos;
    };
    if (isOneOf("diuxo"))
      appendInteger(text, constants, random);
    else if (isOneOf("efg"))
      appendNumeral(text, constants, random);
    else if (isOneOf("sc["))
      text += random.oneIn(2)
                  ? "a"
                  : std::string_view(random.pick(constants.tokens)).substr(0, isOneOf("c") ? 1 : 16);
    else
      text += format[letter];
    if (isOneOf("["))
      start = std::min(format.find(']', letter + 2), format.size()) + 1;
  }
}

std::string_view findNumeral(std::string_view text, std::size_t offset, double &value) {
  std::size_t start = text.find_first_of("0123456789", offset);
  if (start == std::string_view::npos)
    return {};
  start -= start > offset && text[start - 1] == '-';
  return {&text[start], std::from_chars(&text[start], text.data() + text.size(), value).ptr};
}

} // namespace allele::search

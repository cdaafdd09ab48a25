#include "runtime/writer/Literals.h"

#include "runtime/model/Spelling.h"
#include "runtime/writer/SourceText.h"
#include "runtime/writer/Words.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <charconv>
#include <climits>
#include <cmath>
#include <map>

namespace allele::writer {
namespace {

using model::Type;
using model::TypeKind;
using sequence::Bits;

constexpr std::size_t kShortestRun = 32;
constexpr std::size_t kLiteralWidth = 80;

template <class... Arguments>
std::string toChars(Arguments... arguments) {
  char text[64];
  return {text, std::to_chars(text, std::end(text), arguments...).ptr};
}

std::string hexadecimal(std::uint64_t value) {
  std::string digits = toChars(value, 16);
  for (char &c : digits)
    c = isDigit(c) ? c : static_cast<char>(c - 'a' + 'A');
  return digits;
}

/// Hexadecimal for what looks like a mask or a magic number.
std::string number(std::uint64_t value, bool isUnsigned) {
  const std::string decimal = toChars(value);
  const std::string hex = hexadecimal(value);
  const auto plainDigits = std::ranges::count_if(hex, [](char c) { return c == '0' || c == 'F'; });
  const bool isMask = value > 4096 && 2 * static_cast<std::size_t>(plainDigits) > hex.size();
  const bool isRound = decimal.ends_with("000") || decimal.ends_with("999");
  return !isRound && (isMask || (isUnsigned && value > 0xFFFFFF)) ? "0x" + hex : decimal;
}

std::string_view characterPrefix(const Type &type) {
  static const std::map<std::string, std::string_view> prefixes = {
      {"wchar_t $", "L"}, {"char8_t $", "u8"}, {"char16_t $", "u"}, {"char32_t $", "U"}};
  const auto found = prefixes.find(type.declarator);
  return found == prefixes.end() ? "" : found->second;
}

std::string escaped(std::uint32_t code, char quote) {
  constexpr std::string_view kSpecial("\0\a\b\t\n\v\f\r\\", 9);
  constexpr std::string_view kLetters = "0abtnvfr\\";
  const auto c = static_cast<char>(code);
  if (code > '~')
    return "\\x" + hexadecimal(code);
  if (const std::size_t at = kSpecial.find(c); at != std::string_view::npos)
    return {'\\', kLetters[at]};
  if (c == quote)
    return {'\\', c};
  return c >= ' ' ? std::string(1, c) : (code < 0x10 ? "\\x0" : "\\x") + hexadecimal(code);
}

/// Whether `next` would be read as part of the escape sequence `previous`.
bool runsOn(std::string_view previous, char next) {
  if (previous.starts_with("\\x"))
    return std::string_view("0123456789abcdefABCDEF").find(next) != std::string_view::npos;
  return previous == "\\0" && isDigit(next);
}

Bits truncated(const Type &type, Bits bits) {
  return sequence::strideOf(type) >= sizeof bits ? bits
                                                 : bits & ((Bits{1} << (8 * sequence::strideOf(type))) - 1);
}

/// How each floating type is written.
struct RealSpelling {
  std::string suffix;
  std::string builtinSuffix;
  std::string limits;
  long double largest;
  long double smallest;
  int payloadBits; // below the bit that makes a NaN quiet
};

RealSpelling spellingOf(const Type &type) {
  if (type.size == sizeof(float))
    return {"f", "f", "FLT", FLT_MAX, FLT_MIN, FLT_MANT_DIG - 2};
  if (type.size == sizeof(double))
    return {"", "", "DBL", DBL_MAX, DBL_MIN, DBL_MANT_DIG - 2};
  return {"L", "l", "LDBL", LDBL_MAX, LDBL_MIN, LDBL_MANT_DIG - 2};
}

template <class Real>
std::string shortestDigits(Real value) {
  const bool isOrdinary = value == 0 || (value >= Real(1e-4) && value < Real(1e9));
  const std::string digits =
      toChars(value, isOrdinary ? std::chars_format::fixed : std::chars_format::scientific);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

} // namespace

std::vector<Piece> piecesOf(std::string_view bytes) {
  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t end = std::min(bytes.find_first_not_of(bytes[at], at), bytes.size());
    const bool isRun = end - at >= kShortestRun;
    if (isRun || pieces.empty() || pieces.back().isRun)
      pieces.push_back({at, {}, isRun});
    pieces.back().bytes = bytes.substr(pieces.back().offset, end - pieces.back().offset);
    at = end;
  }
  return pieces;
}

bool isByte(const Type &type) {
  return type.kind == TypeKind::Void || (type.kind == TypeKind::Integer && type.size == 1);
}

Bits elementAt(std::string_view bytes, const Type &type, std::size_t index) {
  Bits bits = 0;
  bytes.copy(reinterpret_cast<char *>(&bits), sequence::strideOf(type), index * sequence::strideOf(type));
  return bits;
}

const model::Enumerator *enumeratorOf(const Type &type, Bits bits) {
  const auto found = std::ranges::find_if(type.enumerators, [&](const model::Enumerator &enumerator) {
    return truncated(type, enumerator.value) == truncated(type, bits);
  });
  return found == type.enumerators.end() ? nullptr : &*found;
}

std::string Literals::scalar(const Type &type, Bits bits, Fit fit) const {
  switch (type.kind) {
  case TypeKind::Bool:
    if (isC_)
      return truncated(type, bits) != 0 ? "1" : "0";
    return truncated(type, bits) != 0 ? "true" : "false";
  case TypeKind::Enum:
    return enumerator(type, bits);
  case TypeKind::Floating:
    return floating(type, bits, fit);
  default:
    if (type.isCharacter)
      return std::string(characterPrefix(type)) + "'" + escaped(truncated(type, bits), '\'') + "'";
    return integer(type, bits, fit);
  }
}

std::string Literals::limitName(const Type &type, __int128 value) const {
  // C89 has no LLONG_MAX.
  const bool isLongLong = !isC_ && type.declarator.find("long long") != std::string::npos;
  const std::string wide = isLongLong ? "LLONG" : "LONG";
  const std::map<__int128, std::string> names = {{INT_MIN, "INT_MIN"},      {INT_MAX, "INT_MAX"},
                                                 {UINT_MAX, "UINT_MAX"},    {LONG_MIN, wide + "_MIN"},
                                                 {LONG_MAX, wide + "_MAX"}, {ULONG_MAX, "U" + wide + "_MAX"}};
  const auto found = names.find(value);
  const std::size_t size = value >= INT_MIN && value <= UINT_MAX ? sizeof(int) : sizeof(long);
  if (found == names.end() || type.size != size || type.isSigned == found->second.starts_with('U'))
    return "";
  includes_.insert(isC_ ? "<limits.h>" : "<climits>");
  return found->second;
}

std::string Literals::integer(const Type &type, Bits bits, Fit fit) const {
  const __int128 value = sequence::toInteger(type, bits);
  if (value <= LONG_MIN - __int128{type.size < sizeof value} || value > ULONG_MAX ||
      (value < 0 && !type.isSigned)) {
    const std::string high = cast("unsigned __int128 $", "0x" + hexadecimal(bits >> 64));
    const auto low = static_cast<std::uint64_t>(bits);
    const std::string sum = "(" + high + " << 64" + (low != 0 ? " | 0x" + hexadecimal(low) : "") + ")";
    return type.isSigned ? cast(type.declarator, sum) : sum;
  }
  if (std::string name = limitName(type, value); !name.empty())
    return name;

  std::string text = value < 0 ? "-" + toChars(static_cast<std::uint64_t>(-value))
                               : number(static_cast<std::uint64_t>(value), !type.isSigned);
  if (!type.isSigned && sequence::strideOf(type) == 1 && value > SCHAR_MAX)
    text = "0x" + hexadecimal(value);
  if (fit == Fit::Exact) {
    static const std::map<std::string, std::string> suffixes = {{"int $", ""},
                                                                {"unsigned int $", "u"},
                                                                {"unsigned $", "u"},
                                                                {"long $", "L"},
                                                                {"long long $", "LL"},
                                                                {"unsigned long $", "UL"},
                                                                {"unsigned long long $", "ULL"}};
    if (const auto suffix = suffixes.find(type.declarator); suffix != suffixes.end())
      return text + suffix->second;
  }
  if (value > LONG_MAX || (fit == Fit::Compared && !type.isSigned && type.size >= sizeof(int)))
    text += "u";
  const bool isUnsignedHex = text.starts_with("0x") && value > INT_MAX && value <= UINT_MAX;
  if (type.isSigned && isUnsignedHex)
    text += "L";
  return fit == Fit::Exact ? cast(type.declarator, text) : text;
}

std::string Literals::enumerator(const Type &type, Bits bits) const {
  if (const model::Enumerator *named = enumeratorOf(type, bits))
    return named->spelling;

  std::vector<std::string> flags;
  Bits rest = truncated(type, bits);
  bool isFlagSet = type.enumerators.size() > 2;
  for (const auto &[spelling, value] : type.enumerators) {
    const bool mayBeScoped = spelling.find(type.name + "::") != std::string::npos;
    isFlagSet = isFlagSet && !mayBeScoped && std::popcount(static_cast<std::uint64_t>(value)) <= 1;
    if ((rest & value) != 0)
      flags.push_back(spelling);
    rest &= ~static_cast<Bits>(value);
  }
  if (isFlagSet && rest == 0 && !flags.empty())
    return cast(type.declarator, join(flags, " | "));
  return cast(type.declarator, integer(type, bits, Fit::Converted));
}

std::string Literals::notANumber(const Type &type, Bits bits) const {
  const RealSpelling spelling = spellingOf(type);
  const auto payload = static_cast<std::uint64_t>(bits & ((Bits{1} << spelling.payloadBits) - 1));
  const bool isQuiet = (bits >> spelling.payloadBits & 1) != 0;
  if (payload == 0)
    return "NAN";
  return std::string(isQuiet ? "__builtin_nan" : "__builtin_nans") + spelling.builtinSuffix + "(\"0x" +
         hexadecimal(payload) + "\")";
}

std::string Literals::floating(const Type &type, Bits bits, Fit fit) const {
  const RealSpelling spelling = spellingOf(type);
  const long double value = sequence::toReal(type, bits);
  const long double magnitude = std::fabs(value);
  const std::string sign = std::signbit(value) ? "-" : "";
  if (!std::isfinite(value)) {
    const std::string name = std::isnan(value) ? notANumber(type, bits) : "INFINITY";
    if (name.starts_with('_'))
      return sign + name;
    includes_.insert(isC_ ? "<math.h>" : "<cmath>");
    return fit == Fit::Exact && type.size != sizeof(float) ? cast(type.declarator, sign + name) : sign + name;
  }
  if (magnitude == spelling.largest || magnitude == spelling.smallest) {
    includes_.insert(isC_ ? "<float.h>" : "<cfloat>");
    return sign + spelling.limits + (magnitude > 1 ? "_MAX" : "_MIN");
  }
  if (type.size == sizeof(float))
    return sign + shortestDigits(static_cast<float>(magnitude)) + spelling.suffix;
  if (type.size == sizeof(double))
    return sign + shortestDigits(static_cast<double>(magnitude));
  return sign + shortestDigits(magnitude) + spelling.suffix;
}

std::string Literals::list(const Type &type, std::string_view bytes) const {
  std::vector<std::string> elements;
  for (std::size_t index = 0; index < bytes.size() / sequence::strideOf(type); ++index) {
    const Bits bits = elementAt(bytes, type, index);
    if (isByte(type) && !type.isSigned && !type.isCharacter)
      elements.push_back((bits < 0x10 ? "0x0" : "0x") + hexadecimal(bits));
    else
      elements.push_back(scalar(type, bits, Fit::Converted));
  }
  return "{" + (elements.empty() && isC_ ? "0" : join(elements, ", ")) + "}";
}

std::string Literals::string(const Type &type, std::string_view bytes) {
  const std::string opening = std::string(characterPrefix(type)) + '"';
  std::string text = opening;
  std::string previous;
  std::size_t pieceStart = 0;
  for (std::size_t index = 0; index < bytes.size() / sequence::strideOf(type); ++index) {
    std::string next = escaped(elementAt(bytes, type, index), '"');
    if (next == "?" && previous.ends_with('?'))
      next = "\\?"; // a trigraph otherwise
    const bool endsLine = previous == "\\n" && bytes.size() > kLiteralWidth / 2;
    if (endsLine || runsOn(previous, next[0]) || text.size() - pieceStart >= kLiteralWidth) {
      text += "\" ";
      pieceStart = text.size();
      text += opening;
    }
    text += next;
    previous = next;
  }
  return text + '"';
}

std::string Literals::null() const {
  if (!isC_)
    return "nullptr";
  includes_.insert("<stddef.h>");
  return "NULL";
}

std::string Literals::declare(std::string_view declarator, std::string_view name) const {
  std::string text(declarator);
  if (!isC_ && std::ranges::count(unqualifiedIdentifiers(text), "_Bool") != 0)
    text = replaceAll(text, "_Bool", "bool");
  return model::declare(text, name);
}

std::string Literals::cast(std::string_view declarator, const std::string &expression,
                           std::string_view keyword) const {
  const std::string type = declare(declarator, "");
  if (!isC_ && !keyword.empty())
    return std::string(keyword) + "<" + type + ">(" + expression + ")";
  const bool isUnary = expression.find(' ') == std::string::npos;
  return "(" + type + ")" + (isUnary ? expression : asOperand(expression));
}

std::string Literals::libraryFunction(const std::string &name, const std::string &cxxHeader) const {
  if (isC_)
    return "__builtin_" + name;
  includes_.insert(cxxHeader);
  return "std::" + name;
}

} // namespace allele::writer

#include "runtime/search/Bytes.h"

#include "runtime/search/Numbers.h"
#include "runtime/search/Numerals.h"

#include <charconv>
#include <cstring>

namespace allele::search {
namespace {

using model::TypeKind;

/// Whether any byte is a valid element, so that the array can be treated as text.
bool isByte(const model::Type &element) {
  return element.kind == TypeKind::Void || (element.kind == TypeKind::Integer && element.size == 1);
}

void appendScalar(std::string &bytes, const model::Type &element, sequence::Bits bits) {
  bytes.append(reinterpret_cast<const char *>(&bits), element.size);
}

} // namespace

void Bytes::draw(std::string &bytes, const model::Type &element, model::CallableId callable) {
  bytes.clear();
  if (isByte(element)) {
    drawText(bytes, callable);
  } else if (element.isCharacter) {
    part_.clear();
    drawText(part_, callable);
    for (const unsigned char byte : part_)
      appendScalar(bytes, element, byte);
  } else {
    const Constants &constants = seeds_.constantsNear(callable, random_);
    for (std::size_t count = random_.oneIn(8) ? random_.below(33) : random_.below(5); count > 0; --count)
      appendScalar(bytes, element, drawScalar(element, constants, random_));
  }
}

void Bytes::drawText(std::string &bytes, model::CallableId callable) {
  const Constants &constants = seeds_.constantsNear(callable, random_);
  const std::size_t choice = random_.below(100);
  if (choice < 8)
    return;
  if (random_.oneIn(seeds_.isStream(callable) ? 2 : 32))
    drawLines(bytes, constants);
  else if (!seeds_.aimedWords().empty() && random_.oneIn(2))
    bytes += random_.pick(seeds_.aimedWords());
  else if (!seeds_.recentWords().empty() && random_.oneIn(3))
    bytes += random_.pick(seeds_.recentWords());
  else if (choice < 30)
    bytes += static_cast<char>('a' + random_.logarithmic(2));
  else if (choice < 36)
    bytes += std::to_string(random_.logarithmic(10));
  else if (choice < 65)
    bytes += seeds_.pickSample(callable, random_);
  else if (choice < 92)
    for (std::size_t count = 1 + random_.logarithmic(2); count > 0; --count)
      bytes += random_.pick(constants.tokens);
  else
    for (std::size_t count = 1 + random_.logarithmic(5); count > 0; --count)
      bytes += drawByte(constants);
}

/// A dialogue takes an answer a line, and a data file a record a line.
void Bytes::drawLines(std::string &bytes, const Constants &constants) {
  const std::string *format =
      constants.formats.empty() || random_.oneIn(2) ? nullptr : &random_.pick(constants.formats);
  for (std::size_t lines = 1 + (random_.oneIn(2) ? random_.below(16) : random_.below(2)); lines > 0;
       --lines) {
    if (format)
      appendScanned(bytes, random_.oneIn(4) ? random_.pick(constants.formats) : *format, constants, random_);
    else if (random_.oneIn(8))
      bytes += random_.pick(constants.tokens);
    else if (!random_.oneIn(4))
      appendNumeral(bytes, constants, random_);
    bytes += '\n';
  }
}

char Bytes::drawByte(const Constants &constants) {
  switch (random_.below(4)) {
  case 0:
    return static_cast<char>(random_.next());
  case 1:
    return static_cast<char>(' ' + random_.below('~' - ' ' + 1));
  case 2:
    return static_cast<char>(random_.pick(constants.integers));
  default:
    return random_.pick(random_.pick(constants.tokens));
  }
}

/// The end is where a parser that has accepted everything so far wants more.
std::size_t Bytes::drawPosition(const std::string &bytes) {
  return random_.oneIn(4) ? bytes.size() : random_.below(bytes.size() + 1);
}

void Bytes::mutate(std::string &bytes, const model::Type &element, model::CallableId callable) {
  if (random_.oneIn(seeds_.recentWords().empty() ? 24 : 8))
    draw(bytes, element, callable);
  else if (isByte(element))
    for (std::size_t count = 1 + random_.logarithmic(2); count > 0; --count)
      mutateText(bytes, callable);
  else
    mutateElements(bytes, element, seeds_.constantsNear(callable, random_));
  if (bytes.size() > kLongest)
    bytes.resize(kLongest);
}

void Bytes::mutateText(std::string &bytes, model::CallableId callable) {
  const Constants &constants = seeds_.constantsNear(callable, random_);
  const std::size_t choice = random_.below(bytes.empty() ? 38 : 100);
  const std::size_t at = random_.below(bytes.size());
  const bool isStream = seeds_.isStream(callable);
  if (random_.oneIn(isStream ? 6 : 96)) {
    part_.clear();
    drawLines(part_, constants);
    bytes.insert(random_.oneIn(2) ? bytes.size() : bytes.rfind('\n', at) + 1, part_);
  } else if (choice >= 96 || (isStream && random_.oneIn(4)))
    changeDecimal(bytes, constants);
  else if (random_.oneIn(12) && replaceWord(bytes, callable))
    return;
  else if (choice < 14)
    bytes.insert(drawPosition(bytes), 1, drawByte(constants));
  else if (choice < 28)
    bytes.insert(drawPosition(bytes), random_.pick(constants.tokens));
  else if (choice < 36)
    splice(bytes, callable);
  else if (choice < 38)
    bytes.insert(drawPosition(bytes), 2 + random_.logarithmic(random_.oneIn(8) ? 13 : 6),
                 drawByte(constants));
  else if (choice < 54)
    bytes[at] = drawByte(constants);
  else if (choice < 62)
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random_.below(8));
  else if (choice < 74)
    bytes.erase(at, 1 + random_.logarithmic(4));
  else if (choice < 77)
    bytes.resize(at);
  else if (choice < 83)
    bytes.replace(at, 1 + random_.logarithmic(3), random_.pick(constants.tokens));
  else if (choice < 91)
    repeatPart(bytes);
  else
    changeInteger(bytes, constants);
}

/// A tokenizer has found a name there, and only the whole of a keyword gets past what reads it next.
bool Bytes::replaceWord(std::string &bytes, model::CallableId callable) {
  const auto from = bytes.begin() + static_cast<std::ptrdiff_t>(drawPosition(bytes));
  const auto end = std::find_if(std::make_reverse_iterator(std::find_if_not(from, bytes.end(), isInWord)),
                                bytes.rend(), isInWord);
  const std::string_view keyword = seeds_.pickKeyword(callable, random_);
  if (end == bytes.rend() || keyword.empty())
    return false;
  bytes.replace(std::find_if_not(end, bytes.rend(), isInWord).base(), end.base(), keyword);
  return true;
}

void Bytes::splice(std::string &bytes, model::CallableId callable) {
  std::string_view other = seeds_.pickSample(callable, random_);
  if (random_.oneIn(2))
    other.remove_prefix(random_.below(other.size()));
  if (random_.oneIn(3))
    other = other.substr(0, 1 + random_.below(other.size()));
  const std::size_t at = random_.oneIn(6) ? 0 : drawPosition(bytes);
  bytes.replace(at, random_.oneIn(3) ? std::string::npos : 0, other);
}

/// A few copies make a list, and many reach the limits on depth and size.
void Bytes::repeatPart(std::string &bytes) {
  const std::size_t start = random_.oneIn(4) ? 0 : random_.below(bytes.size());
  part_.assign(bytes, start, random_.oneIn(4) ? std::string::npos : 1 + random_.logarithmic(4));
  const std::size_t copies = std::min(
      random_.oneIn(3) ? 1 + random_.logarithmic(random_.oneIn(6) ? 12 : 4) : 1, kLongest / part_.size());
  const std::size_t at = copies > 1 || random_.oneIn(2) ? start : drawPosition(bytes);
  bytes.insert(at, copies * part_.size(), '\0');
  for (std::size_t copy = 0; copy < copies; ++copy)
    part_.copy(&bytes[at + copy * part_.size()], part_.size());
}

void Bytes::changeInteger(std::string &bytes, const Constants &constants) {
  const std::size_t width = std::min(std::size_t{1} << random_.below(3), bytes.size());
  const auto field = bytes.begin() + static_cast<std::ptrdiff_t>(random_.below(bytes.size() - width + 1));
  const bool isBigEndian = random_.oneIn(2);
  if (isBigEndian)
    std::reverse(field, field + static_cast<std::ptrdiff_t>(width));
  std::uint64_t value = 0;
  std::memcpy(&value, &*field, width);
  if (random_.oneIn(2))
    value += random_.below(17) - 8;
  else
    value = random_.oneIn(4) ? bytes.size() - random_.below(8) : random_.pick(constants.integers);
  std::memcpy(&*field, &value, width);
  if (isBigEndian)
    std::reverse(field, field + static_cast<std::ptrdiff_t>(width));
}

void Bytes::changeDecimal(std::string &bytes, const Constants &constants) {
  double old = 0;
  const std::string_view numeral =
      findNumeral(bytes, bytes.find_last_not_of(".0123456789", random_.below(bytes.size())) + 1, old);
  const bool isReplaced = !numeral.empty() && !random_.oneIn(4);
  part_.clear();
  if (random_.oneIn(2)) {
    appendNumeral(part_, constants, random_);
  } else {
    const std::uint64_t value = random_.oneIn(2) ? random_.pick(constants.integers) + random_.below(2)
                                                 : random_.next() >> random_.below(64);
    std::array<char, 24> text{};
    part_.assign(text.data(), std::to_chars(text.begin(), text.end(), value, random_.oneIn(4) ? 16 : 10).ptr);
  }
  bytes.replace(isReplaced ? numeral.data() - bytes.data() : drawPosition(bytes),
                isReplaced ? numeral.size() : 0, part_);
}

void Bytes::mutateElements(std::string &bytes, const model::Type &element, const Constants &constants) {
  const std::size_t stride = element.size;
  const std::size_t count = bytes.size() / stride;
  const std::size_t at = random_.below(count) * stride;
  sequence::Bits bits = 0;
  bytes.copy(reinterpret_cast<char *>(&bits), stride, at);
  const auto repeated = [&](sequence::Bits value, std::size_t copies) -> const std::string & {
    part_.clear();
    while (copies-- > 0)
      appendScalar(part_, element, value);
    return part_;
  };

  const std::size_t choice = random_.below(count == 0 ? 15 : 100);
  if (choice < 15)
    bytes.insert(random_.below(count + 1) * stride, repeated(drawScalar(element, constants, random_), 1));
  else if (choice < 25)
    bytes.insert(at, repeated(bits, 1 + random_.logarithmic(4)));
  else if (choice < 35)
    bytes.erase(at, (1 + random_.logarithmic(2)) * stride);
  else if (choice < 40)
    bytes = repeated(random_.oneIn(2) ? bits : drawScalar(element, constants, random_), count);
  else if (choice < 50)
    bytes.replace(random_.below(count) * stride, stride, repeated(bits, 1));
  else
    bytes.replace(at, stride, repeated(mutateScalar(element, bits, constants, random_), 1));
}

} // namespace allele::search

#include "runtime/probes/Formats.h"

#include "runtime/probes/Shadow.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string_view>

namespace allele::probes {
namespace {

enum class Length : std::uint8_t { Char, Short, Plain, Long, LongLong };

bool isOneOf(char character, std::string_view set) {
  return std::ranges::count(set, character) != 0;
}

std::size_t integerSize(Length length) {
  constexpr std::array<std::size_t, 5> kSizes = {sizeof(char), sizeof(short), sizeof(int), sizeof(long),
                                                 sizeof(long long)};
  return kSizes[static_cast<std::size_t>(length)];
}

std::size_t floatingSize(Length length) {
  if (length == Length::LongLong)
    return sizeof(long double);
  return length == Length::Long ? sizeof(double) : sizeof(float);
}

class FormatReader {
public:
  FormatReader(const char *format, std::va_list arguments) : position_(format) {
    va_copy(arguments_, arguments);
  }
  ~FormatReader() { va_end(arguments_); }
  FormatReader(const FormatReader &) = delete;
  FormatReader &operator=(const FormatReader &) = delete;

  /// Moves past the next percent sign that starts a conversion.
  bool findConversion() {
    do
      skipPast('%');
    while (accept("%"));
    return *position_ != '\0';
  }

  void skipPast(char character) {
    position_ = ::strchrnul(position_, character);
    take();
  }

  bool accept(std::string_view set) { return isOneOf(*position_, set) && take() != '\0'; }
  char take() { return *position_ == '\0' ? '\0' : *position_++; }

  long number() {
    long value = 0;
    while (*position_ >= '0' && *position_ <= '9')
      value = std::min<long>(value * 10 + (take() - '0'), INT_MAX);
    return value;
  }

  Length length() {
    if (accept("h"))
      return accept("h") ? Length::Char : Length::Short;
    if (accept("l"))
      return accept("l") ? Length::LongLong : Length::Long;
    if (accept("Lq"))
      return Length::LongLong;
    return accept("jzZt") ? Length::Long : Length::Plain;
  }

  template <typename T>
  T argument() {
    return va_arg(arguments_, T);
  }

private:
  const char *position_;
  std::va_list arguments_;
};

} // namespace

void checkPrintArguments(const char *format, std::va_list arguments) {
  constexpr std::uint64_t kFuelPerConversion = 16;
  checkString(format);
  for (FormatReader reader(format, arguments); reader.findConversion();) {
    while (reader.accept("-+ #0'I")) {
    }
    const auto amount = [&] { return reader.accept("*") ? reader.argument<int>() : reader.number(); };
    const long width = std::abs(amount());
    const long precision = reader.accept(".") ? amount() : -1;
    const Length length = reader.length();
    const char conversion = reader.take();
    spendFuel(kFuelPerConversion + (width + (conversion == 's' ? 0 : std::max(precision, 0L))) / 4);

    if (conversion == 's' && length == Length::Plain) {
      if (const char *text = reader.argument<const char *>())
        checkString(text, static_cast<std::size_t>(precision < 0 ? LONG_MAX : precision));
    } else if (conversion == 'n') {
      checkWrite(reader.argument<void *>(), integerSize(length));
    } else if (isOneOf(conversion, "diouxXbBcCpsS")) {
      reader.argument<long>();
    } else if (isOneOf(conversion, "aAeEfFgG")) {
      length == Length::LongLong ? void(reader.argument<long double>()) : void(reader.argument<double>());
    } else if (conversion != 'm') {
      return;
    }
  }
}

void checkScanArguments(const char *format, std::va_list arguments, int assigned) {
  for (FormatReader reader(format, arguments); assigned > 0 && reader.findConversion();) {
    const bool isDiscarded = reader.accept("*");
    const long width = reader.number();
    const Length length = reader.length();
    const char conversion = reader.take();
    if (conversion == '[') {
      reader.accept("^");
      reader.accept("]");
      reader.skipPast(']');
    }
    if (isDiscarded)
      continue;

    const char *target = reader.argument<const char *>();
    if (isOneOf(conversion, "diouxXn"))
      checkWrite(target, integerSize(length));
    else if (isOneOf(conversion, "aAeEfFgG"))
      checkWrite(target, floatingSize(length));
    else if (isOneOf(conversion, "s[") && length == Length::Plain)
      checkWrite(target, std::strlen(target) + 1);
    else if (conversion == 'c')
      checkWrite(target, std::max(width, 1L));
    else
      return;
    assigned -= conversion == 'n' ? 0 : 1;
  }
}

} // namespace allele::probes

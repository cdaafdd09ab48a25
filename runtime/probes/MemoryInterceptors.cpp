#include "runtime/probes/MemoryInterceptors.h"

#include "runtime/probes/Allocation.h"
#include "runtime/probes/Comparisons.h"
#include "runtime/probes/Shadow.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <cwchar>

namespace allele::probes {
namespace {

/// How much of an operand the search hears of. Measuring a long text at each comparison would be quadratic.
constexpr std::size_t kLongestOperand = 256;

constinit char *tokenizerPosition = nullptr;

void checkCopy(void *to, std::size_t toSize, const void *from, std::size_t fromSize) {
  checkRead(from, fromSize);
  checkWrite(to, toSize);
  if (addressOf(to) < addressOf(from) + fromSize && addressOf(from) < addressOf(to) + toSize && fromSize != 0)
    endRunAtAccess(Ending::OverlappingCopy, addressOf(to), true);
}

std::size_t operandLength(const char *text, std::size_t limit = kNoLimit) {
  return ::strnlen(text, std::min(limit, kLongestOperand));
}

void noteEquality(const void *lhs, std::size_t lhsSize, const void *rhs, std::size_t rhsSize) {
  noteBytesComparison(BytesRelation::Equal, lhs, std::min(lhsSize, kLongestOperand), rhs,
                      std::min(rhsSize, kLongestOperand));
}

/// A match stands for its haystack, of which it may lie beyond the part that is noted.
void noteSearch(const void *haystack, std::size_t haystackSize, const void *needle, std::size_t needleSize,
                const void *match) {
  if (match != nullptr)
    noteBytesComparison(BytesRelation::Contains, match, needleSize, needle, needleSize);
  else
    noteBytesComparison(BytesRelation::Contains, haystack, std::min(haystackSize, kLongestOperand), needle,
                        needleSize);
}

template <typename Pointer>
Pointer noteSearch(const void *haystack, std::size_t haystackSize, int character, Pointer match) {
  const auto needle = static_cast<char>(character);
  noteSearch(haystack, haystackSize, &needle, 1, match);
  return match;
}

/// Gives -1, 0 or 1 in the plain world, as the sanitizers do. libc gives other magnitudes, and so do
/// variations.
int order(int difference) {
  return current.options.variation % 2 == 1 ? difference : (difference > 0) - (difference < 0);
}

/// Only the characters up to the first difference need exist.
template <typename Fold>
int compareStrings(const char *lhs, const char *rhs, std::size_t limit, Fold fold) {
  if (limit == 0)
    return 0;
  const auto at = [&](const char *text, std::size_t index) {
    return fold(static_cast<unsigned char>(text[index]));
  };
  std::size_t last = 0;
  while (last + 1 < limit && at(lhs, last) == at(rhs, last) && lhs[last] != '\0')
    ++last;
  checkRead(lhs, last + 1);
  checkRead(rhs, last + 1);
  const int difference = at(lhs, last) - at(rhs, last);
  const std::size_t rhsLength = operandLength(rhs, limit);
  noteEquality(difference == 0 ? rhs : lhs, difference == 0 ? rhsLength : operandLength(lhs, limit), rhs,
               rhsLength);
  return order(difference);
}

int same(int character) {
  return character;
}

int lowered(int character) {
  return std::tolower(character);
}

char *checkSearch(const char *haystack, const char *needle, const char *match) {
  const std::size_t needleLength = checkString(needle);
  const std::size_t length = match != nullptr ? match - haystack + needleLength : checkString(haystack);
  checkRead(haystack, length);
  noteSearch(haystack, length, needle, needleLength, match);
  return const_cast<char *>(match);
}

/// The number and the character that ends it must exist.
template <typename Number, typename... Base>
Number parseNumber(Number (*parse)(const char *, char **, Base...) noexcept, const char *text, char **end,
                   Base... base) {
  checkRead(text, 1);
  char *stop = const_cast<char *>(text);
  const Number number = parse(text, &stop, base...);
  checkRead(text, stop - text + 1);
  if (end != nullptr) {
    checkWrite(static_cast<void *>(end), sizeof *end);
    *end = stop;
  }
  return number;
}

std::size_t wideSize(std::size_t count) {
  return saturatingProduct(count, sizeof(wchar_t));
}

} // namespace

void resetTokenizer() {
  tokenizerPosition = nullptr;
}

} // namespace allele::probes

using namespace allele::probes;

extern "C" {

void *__allele_memmove(void *to, const void *from, std::size_t size) {
  checkRead(from, size);
  checkWrite(to, size);
  return std::memmove(to, from, size);
}

void *__allele_memcpy(void *to, const void *from, std::size_t size) {
  if (to == from) // compilers assign a structure to itself this way
    return __allele_memmove(to, from, size);
  checkCopy(to, size, from, size);
  return std::memcpy(to, from, size);
}

void *__allele_memset(void *to, int value, std::size_t size) {
  checkWrite(to, size);
  return std::memset(to, value, size);
}

[[gnu::alias("__allele_memmove")]] decltype(__allele_memmove) __allele_asan_memmove;
[[gnu::alias("__allele_memcpy")]] decltype(__allele_memcpy) __allele_asan_memcpy;
[[gnu::alias("__allele_memset")]] decltype(__allele_memset) __allele_asan_memset;

void *__allele_mempcpy(void *to, const void *from, std::size_t size) {
  return static_cast<char *>(__allele_memcpy(to, from, size)) + size;
}
void __allele_bzero(void *to, std::size_t size) {
  __allele_memset(to, 0, size);
}
[[gnu::alias("__allele_bzero")]] decltype(__allele_bzero) __allele_explicit_bzero;

int __allele_memcmp(const void *lhs, const void *rhs, std::size_t size) {
  checkRead(lhs, size);
  checkRead(rhs, size);
  noteEquality(lhs, size, rhs, size);
  return order(std::memcmp(lhs, rhs, size));
}
[[gnu::alias("__allele_memcmp")]] decltype(__allele_memcmp) __allele_bcmp;

const void *__allele_memchr(const void *haystack, int character, std::size_t size) {
  const void *match = std::memchr(haystack, character, size);
  checkRead(haystack, match != nullptr ? addressOf(match) - addressOf(haystack) + 1 : size);
  return noteSearch(haystack, size, character, match);
}

const void *__allele_memrchr(const void *haystack, int character, std::size_t size) {
  checkRead(haystack, size);
  return noteSearch(haystack, size, character, ::memrchr(haystack, character, size));
}

void *__allele_memmem(const void *haystack, std::size_t haystackSize, const void *needle,
                      std::size_t needleSize) {
  checkRead(haystack, haystackSize);
  checkRead(needle, needleSize);
  void *match = ::memmem(haystack, haystackSize, needle, needleSize);
  noteSearch(haystack, haystackSize, needle, needleSize, match);
  return match;
}

std::size_t __allele_strlen(const char *text) {
  return checkString(text);
}
std::size_t __allele_strnlen(const char *text, std::size_t limit) {
  return checkString(text, limit);
}
char *__allele_strdup(const char *text) {
  return copyOnBehalf(text, checkString(text));
}
char *__allele_strndup(const char *text, std::size_t limit) {
  return copyOnBehalf(text, checkString(text, limit));
}

char *__allele_stpcpy(char *to, const char *from) {
  const std::size_t size = std::strlen(from) + 1;
  checkCopy(to, size, from, size);
  return static_cast<char *>(std::memcpy(to, from, size)) + size - 1;
}

char *__allele_strcpy(char *to, const char *from) {
  __allele_stpcpy(to, from);
  return to;
}

char *__allele_strncpy(char *to, const char *from, std::size_t size) {
  const std::size_t read = std::min(size, ::strnlen(from, size) + 1);
  checkCopy(to, read, from, read);
  checkWrite(to, size);
  return std::strncpy(to, from, size);
}

char *__allele_strncat(char *to, const char *from, std::size_t limit) {
  const std::size_t kept = checkString(to);
  const std::size_t added = checkString(from, limit);
  checkCopy(to, kept + added + 1, from, added);
  std::memcpy(to + kept, from, added);
  to[kept + added] = '\0';
  return to;
}
char *__allele_strcat(char *to, const char *from) {
  return __allele_strncat(to, from, kNoLimit);
}

int __allele_strcmp(const char *lhs, const char *rhs) {
  return compareStrings(lhs, rhs, kNoLimit, same);
}
int __allele_strncmp(const char *lhs, const char *rhs, std::size_t limit) {
  return compareStrings(lhs, rhs, limit, same);
}
int __allele_strcasecmp(const char *lhs, const char *rhs) {
  return compareStrings(lhs, rhs, kNoLimit, lowered);
}
int __allele_strncasecmp(const char *lhs, const char *rhs, std::size_t limit) {
  return compareStrings(lhs, rhs, limit, lowered);
}

const char *__allele_strchr(const char *text, int character) {
  const char *stop = ::strchrnul(text, character);
  checkRead(text, stop - text + 1);
  return noteSearch(text, stop - text, character, *stop == static_cast<char>(character) ? stop : nullptr);
}

const char *__allele_strrchr(const char *text, int character) {
  const std::size_t length = checkString(text);
  return noteSearch(text, length, character, std::strrchr(text, character));
}

char *__allele_strstr(const char *haystack, const char *needle) {
  return checkSearch(haystack, needle, std::strstr(haystack, needle));
}
char *__allele_strcasestr(const char *haystack, const char *needle) {
  return checkSearch(haystack, needle, ::strcasestr(haystack, needle));
}

std::size_t __allele_strspn(const char *text, const char *accepted) {
  checkString(accepted);
  const std::size_t length = std::strspn(text, accepted);
  checkRead(text, length + 1);
  return length;
}

std::size_t __allele_strcspn(const char *text, const char *rejected) {
  checkString(rejected);
  const std::size_t length = std::strcspn(text, rejected);
  checkRead(text, length + 1);
  return length;
}

const char *__allele_strpbrk(const char *text, const char *sought) {
  const char *stop = text + __allele_strcspn(text, sought);
  return *stop != '\0' ? stop : nullptr;
}

char *__allele_strtok_r(char *text, const char *separators, char **position) {
  checkWrite(static_cast<void *>(position), sizeof *position);
  const char *rest = text != nullptr ? text : *position;
  __allele_strcspn(rest + __allele_strspn(rest, separators), separators);
  return ::strtok_r(text, separators, position);
}

char *__allele_strtok(char *text, const char *separators) {
  return __allele_strtok_r(text, separators, &tokenizerPosition);
}

std::size_t __allele_wcslen(const wchar_t *text) {
  const std::size_t length = std::wcslen(text);
  checkRead(text, wideSize(length + 1));
  return length;
}
void *__allele_wmemcpy(wchar_t *to, const wchar_t *from, std::size_t count) {
  return __allele_memcpy(to, from, wideSize(count));
}
void *__allele_wcscpy(wchar_t *to, const wchar_t *from) {
  return __allele_wmemcpy(to, from, std::wcslen(from) + 1);
}
void *__allele_wcsdup(const wchar_t *text) {
  return __allele_wcscpy(reinterpret_cast<wchar_t *>(allocateOnBehalf(wideSize(std::wcslen(text) + 1))),
                         text);
}
wchar_t *__allele_wmemset(wchar_t *to, wchar_t value, std::size_t count) {
  checkWrite(to, wideSize(count));
  return std::wmemset(to, value, count);
}

long __allele_strtol(const char *text, char **end, int base) {
  return parseNumber(std::strtol, text, end, base);
}
unsigned long __allele_strtoul(const char *text, char **end, int base) {
  return parseNumber(std::strtoul, text, end, base);
}
[[gnu::alias("__allele_strtol")]] decltype(__allele_strtol) __allele_strtoll;
[[gnu::alias("__allele_strtoul")]] decltype(__allele_strtoul) __allele_strtoull;
float __allele_strtof(const char *text, char **end) {
  return parseNumber(std::strtof, text, end);
}
double __allele_strtod(const char *text, char **end) {
  return parseNumber(std::strtod, text, end);
}
long double __allele_strtold(const char *text, char **end) {
  return parseNumber(std::strtold, text, end);
}
long __allele_atol(const char *text) {
  return __allele_strtol(text, nullptr, 10);
}
[[gnu::alias("__allele_atol")]] decltype(__allele_atol) __allele_atoll;
int __allele_atoi(const char *text) {
  return static_cast<int>(__allele_atol(text));
}
double __allele_atof(const char *text) {
  return __allele_strtod(text, nullptr);
}

void __allele_qsort(void *items, std::size_t count, std::size_t size,
                    int (*compare)(const void *, const void *)) {
  checkWrite(items, saturatingProduct(count, size));
  std::qsort(items, count, size, compare);
}

double __allele_frexp(double value, int *exponent) {
  checkWrite(exponent, sizeof *exponent);
  return std::frexp(value, exponent);
}

double __allele_modf(double value, double *whole) {
  checkWrite(whole, sizeof *whole);
  return std::modf(value, whole);
}

std::size_t __allele_strftime(char *to, std::size_t size, const char *format, const std::tm *time) {
  checkString(format);
  checkRead(time, sizeof *time);
  const std::size_t length = std::strftime(to, size, format, time);
  checkWrite(to, length == 0 ? 0 : length + 1);
  return length;
}

} // extern "C"

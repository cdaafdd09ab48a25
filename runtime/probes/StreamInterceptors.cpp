// The functions of <stdio.h> and their kin, with the checks of the stock AddressSanitizer.
#include "runtime/probes/Allocation.h"
#include "runtime/probes/Formats.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Streams.h"
#include "runtime/probes/Syscalls.h"

#include <algorithm>
#include <cerrno>
#include <istream>
#include <ostream>
#include <sys/syscall.h>

using namespace allele::probes;

namespace {

/// Formats aside first, so that a buffer that is too small is found before anything is overwritten.
template <typename Destination>
int printInto(const char *format, std::va_list arguments, std::size_t limit, Destination destinationFor) {
  checkPrintArguments(format, arguments);
  std::array<char, 512> aside;
  std::va_list copy;
  va_copy(copy, arguments);
  const int length = std::vsnprintf(aside.data(), aside.size(), format, copy);
  va_end(copy);
  if (length < 0 || limit == 0)
    return length;

  const std::size_t size = std::min(limit, static_cast<std::size_t>(length) + 1);
  char *to = destinationFor(size);
  checkWrite(to, size);
  if (size > aside.size())
    return std::vsnprintf(to, size, format, arguments);
  aside[size - 1] = '\0';
  std::memcpy(to, aside.data(), size);
  return length;
}

template <typename Source, typename Scan>
int scanFrom(Scan scan, Source source, const char *format, std::va_list arguments) {
  if constexpr (std::is_same_v<Source, FILE *>)
    checkStream(source);
  else
    checkString(source);
  constexpr std::uint64_t kFuelPerScan = 32;
  spendFuel(kFuelPerScan + checkString(format));
  std::va_list copy;
  va_copy(copy, arguments);
  const int assigned = scan(source, format, copy);
  va_end(copy);
  checkScanArguments(format, arguments, assigned);
  return assigned;
}

} // namespace

/// The body of a function that ends in `format, ...`, and passes `arguments` on.
#define ALLELE_WITH_ARGUMENTS(CALL)                                                                          \
  std::va_list arguments;                                                                                    \
  va_start(arguments, format);                                                                               \
  const int result = CALL;                                                                                   \
  va_end(arguments);                                                                                         \
  return result

extern "C" {

int __allele_vfprintf(FILE *stream, const char *format, std::va_list arguments) {
  checkStream(stream);
  checkPrintArguments(format, arguments);
  return std::vfprintf(stream, format, arguments);
}
int __allele_vprintf(const char *format, std::va_list arguments) {
  return __allele_vfprintf(stdout, format, arguments);
}
int __allele_vsnprintf(char *to, std::size_t limit, const char *format, std::va_list arguments) {
  return printInto(format, arguments, limit, [to](std::size_t) { return to; });
}
int __allele_vsprintf(char *to, const char *format, std::va_list arguments) {
  return __allele_vsnprintf(to, kNoLimit, format, arguments);
}
int __allele_vasprintf(char **to, const char *format, std::va_list arguments) {
  checkWrite(static_cast<void *>(to), sizeof *to);
  return printInto(format, arguments, kNoLimit,
                   [to](std::size_t size) { return *to = allocateOnBehalf(size); });
}

int __allele_printf(const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(__allele_vprintf(format, arguments));
}
int __allele_fprintf(FILE *stream, const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(__allele_vfprintf(stream, format, arguments));
}
int __allele_sprintf(char *to, const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(__allele_vsprintf(to, format, arguments));
}
int __allele_snprintf(char *to, std::size_t limit, const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(__allele_vsnprintf(to, limit, format, arguments));
}
int __allele_asprintf(char **to, const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(__allele_vasprintf(to, format, arguments));
}

int __allele___isoc99_sscanf(const char *text, const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(scanFrom(std::vsscanf, text, format, arguments));
}
int __allele___isoc99_fscanf(FILE *stream, const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(scanFrom(std::vfscanf, stream, format, arguments));
}
int __allele___isoc99_scanf(const char *format, ...) {
  ALLELE_WITH_ARGUMENTS(scanFrom(std::vfscanf, stdin, format, arguments));
}
// The older ones differ only in reading %as as a string to allocate.
[[gnu::alias("__allele___isoc99_sscanf")]] decltype(__allele___isoc99_sscanf) __allele_sscanf;
[[gnu::alias("__allele___isoc99_fscanf")]] decltype(__allele___isoc99_fscanf) __allele_fscanf;
[[gnu::alias("__allele___isoc99_scanf")]] decltype(__allele___isoc99_scanf) __allele_scanf;

int __allele_puts(const char *text) {
  checkString(text);
  return std::puts(text);
}

int __allele_fputs(const char *text, FILE *stream) {
  checkString(text);
  checkStream(stream);
  return std::fputs(text, stream);
}

int __allele_fputc(int character, FILE *stream) {
  checkStream(stream);
  return std::fputc(character, stream);
}
[[gnu::alias("__allele_fputc")]] decltype(__allele_fputc) __allele_putc;

int __allele_fgetc(FILE *stream) {
  checkStream(stream);
  return std::fgetc(stream);
}
[[gnu::alias("__allele_fgetc")]] decltype(__allele_fgetc) __allele_getc;

char *__allele_fgets(char *to, int size, FILE *stream) {
  checkStream(stream);
  char *line = std::fgets(to, size, stream);
  if (line != nullptr)
    checkWrite(line, std::strlen(line) + 1);
  return line;
}

std::size_t __allele_fread(void *to, std::size_t size, std::size_t count, FILE *stream) {
  checkStream(stream);
  const std::size_t read = std::fread(to, size, count, stream);
  checkWrite(to, read * size);
  return read;
}

std::size_t __allele_fwrite(const void *from, std::size_t size, std::size_t count, FILE *stream) {
  checkStream(stream);
  checkRead(from, size * count);
  return std::fwrite(from, size, count, stream);
}

int __allele_fflush(FILE *stream) {
  if (stream != nullptr)
    checkStream(stream);
  return std::fflush(stream);
}

int __allele_fseek(FILE *stream, long offset, int origin) {
  checkStream(stream);
  return std::fseek(stream, offset, origin);
}

long __allele_ftell(FILE *stream) {
  checkStream(stream);
  return std::ftell(stream);
}

ssize_t __allele_getdelim(char **line, std::size_t *capacity, int delimiter, FILE *stream) {
  checkStream(stream);
  checkWrite(static_cast<void *>(line), sizeof *line);
  checkWrite(capacity, sizeof *capacity);
  // With a first buffer from the arena, libc's realloc stays there.
  constexpr std::size_t kFirstCapacity = 120;
  if (*line == nullptr || *capacity == 0)
    *line = allocateOnBehalf(*capacity = kFirstCapacity);
  const ssize_t length = ::getdelim(line, capacity, delimiter, stream);
  checkWrite(*line, length + 1);
  return length;
}
[[gnu::alias("__allele_getdelim")]] decltype(__allele_getdelim) __allele___getdelim;
ssize_t __allele_getline(char **line, std::size_t *capacity, FILE *stream) {
  return __allele_getdelim(line, capacity, '\n', stream);
}

// A mode that the caller left out is never looked at.
long __allele_open(const char *path, unsigned flags, unsigned mode) {
  return callDirectly(SYS_open, {addressOf(path), flags, mode});
}
long __allele_close(unsigned descriptor) {
  return callDirectly(SYS_close, {descriptor});
}
long __allele_lseek(unsigned descriptor, std::uintptr_t offset, unsigned origin) {
  return callDirectly(SYS_lseek, {descriptor, offset, origin});
}
[[gnu::alias("__allele_open")]] decltype(__allele_open) __allele_open64;
[[gnu::alias("__allele_lseek")]] decltype(__allele_lseek) __allele_lseek64;

ssize_t __allele_read(unsigned descriptor, void *to, std::size_t size) {
  const ssize_t count = callDirectly(SYS_read, {descriptor, addressOf(to), size});
  if (count > 0 || (count < 0 && errno == EFAULT))
    checkWrite(to, count > 0 ? count : size);
  return count;
}

ssize_t __allele_write(unsigned descriptor, const void *from, std::size_t size) {
  checkRead(from, size);
  return callDirectly(SYS_write, {descriptor, addressOf(from), size});
}

// The C++ library copies for these with a memcpy that nothing checks.
std::ostream *__allele__ZNSo5writeEPKcl(std::ostream *stream, const char *from, std::streamsize size) {
  checkRead(from, std::max<std::streamsize>(size, 0));
  return &stream->write(from, size);
}

std::istream *__allele__ZNSi4readEPcl(std::istream *stream, char *to, std::streamsize size) {
  checkWrite(to, stream->read(to, size).gcount());
  return stream;
}

std::ostream *__allele__ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l(
    std::ostream *stream, const char *from, std::streamsize size) {
  checkRead(from, size);
  spendFuel(std::max<std::streamsize>(stream->width(), 0));
  return &(*stream << std::string_view(from, size));
}

} // extern "C"

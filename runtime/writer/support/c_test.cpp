// Runs tests that are written in C under GoogleTest.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <iomanip>
#include <limits>
#include <sstream>
#include <string>

#include "c_test.h"

namespace {

class CTest : public testing::Test {
public:
  explicit CTest(void (*body)()) : body_(body) {}
  void TestBody() override { body_(); }

private:
  void (*body_)();
};

template <class T>
std::string Print(const allele_value &value) {
  T copy;
  std::memcpy(&copy, value.bytes, sizeof copy);
  std::ostringstream text;
  text << std::setprecision(std::numeric_limits<T>::max_digits10) << copy;
  return text.str();
}

std::string PrintWide(const allele_value &value) {
  std::uint64_t halves[2];
  std::memcpy(halves, value.bytes, sizeof halves);
  std::ostringstream text;
  text << "0x" << std::hex << halves[1] << std::setw(16) << std::setfill('0') << halves[0];
  return text.str();
}

std::string Describe(const allele_value &value) {
  if (value.kind == 'p')
    return Print<const void *>(value);
  if (value.kind == 'f' && value.size == sizeof(float))
    return Print<float>(value);
  if (value.kind == 'f')
    return value.size == sizeof(double) ? Print<double>(value) : Print<long double>(value);
  if (value.size == sizeof(std::int32_t))
    return value.kind == 'i' ? Print<std::int32_t>(value) : Print<std::uint32_t>(value);
  if (value.size == sizeof(std::int64_t))
    return value.kind == 'i' ? Print<std::int64_t>(value) : Print<std::uint64_t>(value);
  return PrintWide(value);
}

void Report(const char *file, int line, const testing::AssertionResult &result) {
  if (!result)
    ADD_FAILURE_AT(file, line) << result.message();
}

} // namespace

void allele_register(const char *file, int line, const char *suite, const char *name,
                     void (*body)()) {
  // Returning the base class lets tests in C and in C++ share a suite.
  testing::RegisterTest(suite, name, nullptr, nullptr, file, line,
                        [body]() -> testing::Test * { return new CTest(body); });
}

void allele_fail(const char *file, int line, const char *text, const allele_value *values) {
  ADD_FAILURE_AT(file, line) << "Expected: " << text << "\n  Actual: " << Describe(values[0])
                             << " vs " << Describe(values[1]);
}

void allele_expect_string(const char *file, int line, const char *text, const char *actual,
                          const char *expected) {
  Report(file, line, testing::internal::CmpHelperSTREQ(text, "expected", actual, expected));
}

void allele_expect_float(const char *file, int line, const char *text, float actual,
                         float expected) {
  Report(file, line,
         testing::internal::CmpHelperFloatingPointEQ(text, "expected", actual, expected));
}

void allele_expect_double(const char *file, int line, const char *text, double actual,
                          double expected) {
  Report(file, line,
         testing::internal::CmpHelperFloatingPointEQ(text, "expected", actual, expected));
}

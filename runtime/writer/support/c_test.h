/* GoogleTest's macros for tests that are written in C. It includes nothing, since old code may
 * clash with the standard headers. */
#ifndef ALLELE_C_TEST_H
#define ALLELE_C_TEST_H

#ifndef NULL
#define NULL ((void *)0)
#endif
#ifndef NAN
#define NAN __builtin_nanf("")
#endif
#ifndef INFINITY
#define INFINITY __builtin_inff()
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* `kind` is 'i' for signed, 'u' for unsigned, 'f' for floating and 'p' for pointer. */
struct allele_value {
  int kind;
  __SIZE_TYPE__ size;
  const void *bytes;
};

void allele_register(const char *, int, const char *, const char *, void (*)(void));
/* Each of these takes a file, a line and the assertion's text first. */
void allele_fail(const char *, int, const char *, const struct allele_value *);
void allele_expect_string(const char *, int, const char *, const char *, const char *);
void allele_expect_float(const char *, int, const char *, float, float);
void allele_expect_double(const char *, int, const char *, double, double);

#ifdef __cplusplus
}
#else

#undef TEST
#define TEST(suite, name)                                                                          \
  static void suite##_##name##_Test(void);                                                         \
  __attribute__((constructor)) static void suite##_##name##_Register(void) {                       \
    allele_register(__FILE__, __LINE__, #suite, #name, suite##_##name##_Test);                     \
  }                                                                                                \
  static void suite##_##name##_Test(void)

#define ALLELE_KIND(value)                                                                         \
  __extension__ _Generic((value),                                                                  \
      int: 'i',                                                                                    \
      long: 'i',                                                                                   \
      long long: 'i',                                                                              \
      __int128: 'i',                                                                               \
      float: 'f',                                                                                  \
      double: 'f',                                                                                 \
      long double: 'f',                                                                            \
      default: __builtin_classify_type(value) == 5 ? 'p' : 'u')

/* The conditional gives the type that both sides are compared in, for bit-fields and arrays too. */
#define ALLELE_COMPARE(text, actual, relation, expected, on_failure)                               \
  do {                                                                                             \
    __typeof__(1 ? (actual) : (expected)) allele_a = (actual), allele_e = (expected);              \
    if (!(allele_a relation allele_e)) {                                                           \
      struct allele_value allele_values[2] = {                                                     \
          {ALLELE_KIND(allele_a), sizeof allele_a, &allele_a},                                     \
          {ALLELE_KIND(allele_e), sizeof allele_e, &allele_e}};                                    \
      allele_fail(__FILE__, __LINE__, text, allele_values);                                        \
      on_failure;                                                                                  \
    }                                                                                              \
  } while (0)

#define EXPECT_EQ(actual, expected) ALLELE_COMPARE(#actual " == " #expected, actual, ==, expected, )
#define EXPECT_NE(actual, other) ALLELE_COMPARE(#actual " != " #other, actual, !=, other, )
#define ASSERT_NE(actual, other) ALLELE_COMPARE(#actual " != " #other, actual, !=, other, return)
#define EXPECT_TRUE(condition) ALLELE_COMPARE(#condition " is true", !!(condition), ==, 1, )
#define EXPECT_FALSE(condition) ALLELE_COMPARE(#condition " is false", !!(condition), ==, 0, )

#define EXPECT_STREQ(actual, expected)                                                             \
  allele_expect_string(__FILE__, __LINE__, #actual, (const char *)(actual), expected)
#define EXPECT_FLOAT_EQ(actual, expected)                                                          \
  allele_expect_float(__FILE__, __LINE__, #actual, actual, expected)
#define EXPECT_DOUBLE_EQ(actual, expected)                                                         \
  allele_expect_double(__FILE__, __LINE__, #actual, actual, expected)

/* `expected` is an array. Reports the first element that differs. */
#define EXPECT_ELEMENTS_EQ(actual, expected)                                                       \
  do {                                                                                             \
    __SIZE_TYPE__ allele_at = 0;                                                                   \
    while (allele_at + 1 < sizeof(expected) / sizeof *(expected) &&                                \
           (actual)[allele_at] == (expected)[allele_at])                                           \
      ++allele_at;                                                                                 \
    ALLELE_COMPARE("equal elements in " #actual " and " #expected, (actual)[allele_at], ==,        \
                   (expected)[allele_at], );                                                       \
  } while (0)

#endif
#endif

// Cleanups, exceptions, templates and lambdas leave the counts equal to llvm-cov's.
// RUN: %compare

#define CHECK_THAT(condition)                                                                                \
  do {                                                                                                       \
    if (!(condition))                                                                                        \
      throw 1;                                                                                               \
  } while (false)

int sink;

struct Guard {
  explicit Guard(int value) : value(value > 2 ? value : 0) {}
  ~Guard() { sink += value != 0 && sink < 100; }
  explicit operator bool() const { return value != 0; }
  int value;
};

template <class Number>
Number clamp(Number number) {
  if constexpr (sizeof(Number) == 1)
    return 0;
  return number > 3 ? 3 : number;
}

int temporaries(int a, int b) {
  if (a > 1 && Guard(b))
    ++sink;
  if (Guard guard{a})
    return guard.value;
  while (Guard guard{b--})
    if (guard.value == 3)
      break;
  CHECK_THAT(a >= 0);
  const Guard &chosen = a > b ? Guard(a) : Guard(b);
  return chosen || Guard(a + b);
}

int catches(int a, int b) {
  try {
    Guard guard(a);
    CHECK_THAT(a != 2);
    if (b == 1)
      return 1;
    CHECK_THAT(b != 3 || a == 0);
  } catch (int) {
    if (b > 2)
      return 2;
    CHECK_THAT(a >= 0);
  }
  CHECK_THAT(b >= 0);
  return 0;
}

int ranges(int a) {
  const int numbers[] = {1, 2, 3};
  const auto isLarge = [a](auto number) { return number > a || number == 1; };
  for (const int number : numbers) {
    Guard guard(number);
    if (isLarge(number))
      continue;
    if (a == 4)
      return 1;
    CHECK_THAT(a >= 0);
  }
  return 0;
}

extern "C" void drive() {
  for (int a = 0; a < 5; ++a)
    for (int b = 0; b < 5; ++b) {
      sink += clamp(a) + clamp(static_cast<char>(a)) + static_cast<int>(clamp(b * 1.5));
      temporaries(a, b);
      catches(a, b);
      ranges(a);
    }
}

// Every kind of branch region in C is counted as llvm-cov counts it.
// RUN: %compare

#include <assert.h>

#define BETWEEN(x, low, high) ((x) > (low) && (x) < (high))
#define REQUIRE(condition)                                                                                   \
  do {                                                                                                       \
    if (!(condition))                                                                                        \
      return -1;                                                                                             \
  } while (0)

int sink;

int selects(int a, int b) {
  return (a > 3 ? 1 : 2) + (a ?: b) + (a < b ? a : b) + (a > 1 && b > 1 ? 5 : 6);
}

int values(int a, int b) {
  int both = a > 1 && b < 2;
  return both + (a == 0 || !(b == 2 || b == 3)) + (!a && !b);
}

int nested(int a, int b) {
  if ((a > 2 ? b > 1 : b == 0) && a != 4)
    ++sink;
  if (BETWEEN(a, 1, 4) || (BETWEEN(b, 0, 2) && a == 0))
    ++sink;
  if (__builtin_expect(a == 1 || b == 1, 0))
    ++sink;
  assert(a >= 0);
  return sink;
}

int switches(int a, int b) {
  switch (a) {
  case 0:
    ++sink;
  case 1:
  case 2:
    break;
  case 4 ... 400:
    return 3;
  }
  switch (b) {
  default:
    ++sink;
  case 1 ... 2: {
    int local = a;
    if (local == 1)
      break;
    REQUIRE(local != 2);
  }
  case 77:
    --sink;
  }
  switch (a + b) {
  case 2:
    ++sink;
  }
  switch (a) {}
  return 0;
}

int loops(int a, int b) {
  for (int i = 0; i < a; ++i) {
    int local = i + b;
    if (local == 2)
      continue;
    if (local == 4)
      break;
    if (local == 6)
      goto out;
    REQUIRE(local != 5);
  }
  REQUIRE(a != 1);
  do
    --a;
  while (a > 2 && b > 0);
  while (1) {
    int local = ++b;
    if (local > 2)
      break;
    REQUIRE(a != 2);
  }
out:
  REQUIRE(b != 3);
  return a;
}

int constants(int a) {
  if (0 && a)
    ++sink;
  if (a || 1)
    ++sink;
  if (sizeof(int) == 3) {
    if (a)
      ++sink;
  }
  REQUIRE(a != 2);
  if (sizeof(int) == 4)
    ++sink;
  switch (sizeof(int)) {
  case 2:
    return 1;
  case 4:
    ++sink;
  }
  return sizeof(int) == 4 ? a : 0;
}

static inline int unused(int a) {
  return a > 1 ? a : 0;
}

void drive(void) {
  for (int a = 0; a < 6; ++a)
    for (int b = 0; b < 5; ++b) {
      selects(a, b);
      values(a, b);
      nested(a, b);
      switches(a, b);
      loops(a, b);
      constants(a);
    }
}

// A function has as many basis paths as predicates, plus one. A switch of n ways counts n - 1, and a handler 1.
// RUN: %generate path
// RUN: %goals path | FileCheck %s
// RUN: %replay | FileCheck %s --check-prefix REPLAY
#include "trace.h"

// CHECK: path {"total": 25, "covered": 24}

// CHECK-NEXT: both covered path [[#@LINE+4]]F{{$}}
// CHECK-NEXT: both covered path [[#@LINE+3]]T, [[#@LINE+3]]F
// CHECK-NEXT: both covered path [[#@LINE+2]]T, [[#@LINE+2]]T
int both(int a, int b) { CALL
  if (a == 1234 && AND("a") b == -77) { MARK("b") return 1; }
  return 0;
}
// REPLAY: both rank 3

// CHECK-COUNT-2: caught covered
static int risky(int x) { CALL
  if (x == 4321) { MARK("t") throw x; }
  return x;
}
int caught(int x) { CALL
  try { return risky(x); } catch (int) { MARK("c") return -1; }
}
// REPLAY: caught rank 2

// CHECK-COUNT-4: choose covered
int choose(int key) { CALL
  int sum = 0;
  switch (key) {
  case 10: MARK("a") sum += 1;
  case 2000: MARK("b") sum += 2; break;
  case -5: MARK("c") return 7;
  default: MARK("d") sum = 9;
  }
  return sum;
}
// REPLAY: choose rank 4

// The path that takes only the second branch cannot run, and the basis does without it.
// CHECK-COUNT-3: implied covered
int implied(int x) { CALL
  int sum = 0;
  if (x > 100) { MARK("a") ++sum; }
  if (x > 5000) { MARK("b") ++sum; }
  return sum;
}
// REPLAY: implied rank 3

// CHECK-COUNT-3: jumps covered
int jumps(unsigned char count, int x) { CALL
again:
  if (x == 99) { MARK("a") goto out; }
  if (count > 250) { MARK("b") --count; goto again; }
out:
  return count;
}
// REPLAY: jumps rank 3

// CHECK-COUNT-2: loops covered
int loops(unsigned n) { CALL
  int sum = 0;
  for (unsigned i = 0; i < n % 4; ++i) { MARK("a") ++sum; }
  return sum;
}
// REPLAY: loops rank 2

// CHECK-COUNT-2: risky covered
// REPLAY: risky rank 2

// Two tests cover every branch, and the third path needs one equality without the other.
// CHECK-COUNT-3: separate covered
int separate(int a, int b) { CALL
  int sum = 0;
  if (a == 31337) { MARK("a") ++sum; }
  if (b == 31337) { MARK("b") ++sum; }
  return sum;
}
// REPLAY: separate rank 3

// CHECK-COUNT-2: twins covered
// CHECK-NEXT: twins open
// CHECK-NEXT: end
int twins(int x) { CALL
  int sum = 0;
  if (x > 0) { MARK("a") ++sum; }
  if (x > 0) { MARK("b") ++sum; }
  return sum;
}
// REPLAY: twins rank 2

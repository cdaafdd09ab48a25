// Each way through a decision's short circuits is one combination.
// RUN: %generate conditions
// RUN: %goals conditions | FileCheck %s
// RUN: %replay | FileCheck %s --check-prefix REPLAY
#include "trace.h"

// CHECK: conditions {"total": 18, "covered": 17}

// CHECK-NEXT: constant covered TF
// CHECK-NEXT: constant covered TT
int constant(int a) { CALL
  if (sizeof(int) == 4 && a == 12) { MARK("t") return 1; }
  return 0;
}
// REPLAY: constant rank 2

// CHECK-NEXT: exclusive covered F-
// CHECK-NEXT: exclusive covered TF
// CHECK-NEXT: exclusive open TT
int exclusive(int a) { CALL
  if (a > 10 && AND("a") a < 5) { MARK("t") return 1; }
  return 0;
}
// REPLAY: exclusive {{.*}} saw  a .

// A switch has no combinations of its own.
// CHECK-NEXT: jumps covered FF
// CHECK-NEXT: jumps covered FT
// CHECK-NEXT: jumps covered T-
int jumps(int key, int a, int b) { CALL
  switch (key) {
  case 77: MARK("k") if (a == 5 || OR("o") b == 6) { MARK("t") goto out; }
  }
  return 0;
out:
  return 1;
}
// REPLAY: jumps {{.*}} ko kot kt .

// CHECK-NEXT: loops covered F-
// CHECK-NEXT: loops covered TF
// CHECK-NEXT: loops covered TT
int loops(unsigned char a, int b) try { CALL
  MARK("-") while (a > 252 && AND("a") b == 808) { MARK("t")
    if (--a == 253) throw a;
  }
  return 0;
} catch (unsigned char) { return 1; }
// REPLAY: loops rank 3

// MC/DC would need five of these seven.
// CHECK-NEXT: mixed covered F-F-
// CHECK-NEXT: mixed covered F-TF
// CHECK-NEXT: mixed covered F-TT
// CHECK-NEXT: mixed covered TFF-
// CHECK-NEXT: mixed covered TFTF
// CHECK-NEXT: mixed covered TFTT
// CHECK-NEXT: mixed covered TT--
int mixed(int a, int b, int c, int d) { CALL
  if ((a == 100 && AND("a") b == 200) || OR("o") (c == 300 && AND("c") d == 400)) { MARK("t") return 1; }
  return 0;
}
// REPLAY: mixed {{.*}} saw ao aoc aoct at o oc oct .

// CHECK-NEXT: constant 12 sizeof(int) == 4
// CHECK-NEXT: too large [[#@LINE+4]] a decision of 36 conditions
// CHECK-NEXT: end
#define SIX(n) x == n || x == n + 1 || x == n + 2 || x == n + 3 || x == n + 4 || x == n + 5
int wide(int x) {
  return SIX(0) || SIX(10) || SIX(20) || SIX(30) || SIX(40) || SIX(50);
}

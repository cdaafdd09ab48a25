// A watched site passes its operands to a hook, at any optimisation level; an unwatched one is silent.
// RUN: %recorder
// RUN: %cc -O0 %s %link -o %t && %t watch | FileCheck %s --match-full-lines
// RUN: %cc -O2 %s %link -o %t && %t watch | FileCheck %s --match-full-lines
// RUN: %t | FileCheck %s --check-prefix=UNWATCHED
// UNWATCHED:      driving
// UNWATCHED-NEXT: counters

#include <stdbool.h>

volatile int minusTwo = -2, seven = 7, sink;
volatile unsigned char byte = 200;
volatile unsigned large = 4000000000;
volatile float half = 0.5f;
volatile __int128 huge = (__int128)1 << 100;
char text[8];
char *volatile cursor = text + 3;

static bool isSame(int a, int b) {
  return a == b;
}

static bool isBelow(double a, double b) {
  return a < b;
}

// CHECK: driving
void drive(void) {
  // CHECK-NEXT: signed -2 5
  if (minusTwo < 5)
    sink = 1;
  // CHECK-NEXT: unsigned 200 65
  if (byte == 'A')
    sink = 1;
  // CHECK-NEXT: unsigned 4000000000 3
  if (large > 3)
    sink = 1;
  // CHECK-NEXT: floating 0.5 2.5
  if (half >= 2.5)
    sink = 1;
  // CHECK-NEXT: signed 7 0
  if (!seven)
    sink = 1;
  // CHECK-NEXT: signed 7 9
  if (__builtin_expect(!!(seven == 9), 0))
    sink = 1;
  // CHECK-NEXT: signed 9223372036854775807 0
  if (huge == 1)
    sink = 1;
  // Addresses never reach a hook, but the length between two does.
  // CHECK-NEXT: signed -5 0
  if (cursor == text || !cursor || (unsigned long)cursor == 1 || cursor < text + 8)
    sink = 1;
  // CHECK-NEXT: switch -2
  switch (minusTwo) {
  case 1:
    sink = 1;
  }
  // CHECK-NEXT: signed 7 40
  // CHECK-NEXT: carried 7 40
  if (isSame(seven, 40))
    sink = 1;
  // Neighbouring doubles are carried as neighbouring integers.
  // CHECK-NEXT: floating -4.94066e-324 4.94066e-324
  // CHECK-NEXT: carried -2 1
  if (isBelow(-0x1p-1074, 0x1p-1074))
    sink = 1;
}
// CHECK-NEXT: counters {{.*}}

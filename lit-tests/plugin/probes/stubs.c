// A stub stands in, for calls and in tables, only where the link leaves the symbol undefined.
// RUN: %recorder
// RUN: %listing %cc -O2 -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=IMPORTS --implicit-check-not=import
// RUN: clang -DREAL -c %s -o %t.real.o
// RUN: clang -fuse-ld=bfd %t.o %link -o %t && %t watch | FileCheck %s -DVALUE=11
// RUN: clang -fuse-ld=lld %t.o %link -o %t && %t watch | FileCheck %s -DVALUE=11
// RUN: clang -fuse-ld=bfd %t.o %t.real.o %link -o %t && %t watch | FileCheck %s -DVALUE=22
// RUN: clang -fuse-ld=lld %t.o %t.real.o %link -o %t && %t watch | FileCheck %s -DVALUE=22
// IMPORTS: import sensor symbol sensor
// CHECK:      signed [[VALUE]] 1
// CHECK-NEXT: signed [[VALUE]] 2

#ifdef REAL
int sensor(void) {
  return 22;
}
#else
// As if from a system header, so that the front end adds no stub of its own.
# 1 "sensor.h" 1 3
int sensor(void);
# 22 "stubs.c" 2

__attribute__((used)) static int stub(void) __asm__("__allele_stub.sensor");
static int stub(void) {
  return 11;
}

static const struct {
  long number;
  int (*read)(void);
} drivers[] = {{1, sensor}};
volatile int sink;

void drive(void) {
  if (sensor() == 1 || drivers[0].read() == 2)
    sink = 1;
}
#endif

// No assertion rests on time, chance, addresses, uninitialised memory or another test.
// RUN: rm -rf %t && allele gen %quick --executions 3000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: cat %t/api/* | FileCheck %s --implicit-check-not='EXPECT_{{.*}}({{day|seldom|address|garbage|stack_garbage|stale}}('
// SUM: 6/7 functions
// CHECK: RUN_ISOLATED();
// CHECK-NEXT: EXPECT_EQ(next_id(), 1);
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

long day(void) { return time(NULL) / 86400; }
int seldom(void) { return rand() % 100000 == 17; }
unsigned address(void) {
  int local;
  return (uintptr_t)&local >> 4 & 255;
}
int garbage(void) {
  unsigned char *block = malloc(4);
  const int value = block[2];
  free(block);
  return value;
}
int stack_garbage(void) {
  unsigned char bytes[4];
  bytes[0] = 1;
  return bytes[2];
}
int stale(void *owner) {
  void **block = malloc(sizeof *block);
  int isOwned = 0;
  if (*block == owner)
    isOwned = 1;
  free(block);
  return isOwned;
}
int next_id(void) {
  static int id;
  return ++id;
}

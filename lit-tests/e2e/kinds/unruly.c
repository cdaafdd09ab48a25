// Whatever the code does costs a test at most, and nothing outside the scratch folder changes.
// RUN: echo precious > %t.victim
// RUN: rm -rf %t && allele gen %quick --executions 3000 --out %t %s -- -DVICTIM='"%t.victim"' | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: grep -x precious %t.victim
// RUN: cat %t/api/* | FileCheck %s
// SUM: 0 faults
// CHECK-NOT: misbehave({{[1-7]}})
// CHECK: EXPECT_EXIT_STATUS(misbehave(8), 3)
// CHECK-NOT: misbehave({{[1-7]}})
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int recurse(int depth) { return recurse(depth ^ 1) + 1; }

int misbehave(int how) {
  switch (how) {
  case 1:
    for (;;) {
    }
  case 2:
    return recurse(0);
  case 3:
    return *(char *)memset(malloc(1UL << 34), 1, 1UL << 34);
  case 4:
    return sleep(3600);
  case 5:
    return remove(VICTIM);
  case 6:
    for (;;)
      puts("flood");
  case 7:
    abort();
  case 8:
    exit(3);
  case 9:
    return fclose(stdout);
  }
  return 0;
}

// A crash that breaks a rule of the interface is listed with that rule, and is no fault.
// RUN: rm -rf %t && allele gen %quick --executions 20000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: FileCheck %s < %t/misuses.md
// SUM: 0 faults
// CHECK-DAG: must not be null
// CHECK-DAG: never checks must be in range
// CHECK-DAG: on purpose
// CHECK-DAG: must be initialised once
#include <assert.h>

struct meter {
  const int *scale;
};

int first_letter(const char *word) { return word[0]; }
int square_of(unsigned digit) { return (const int[]){0, 1, 4, 9}[digit]; }
int half(int even) {
  assert(even % 2 == 0);
  return even / 2;
}
void meter_init(struct meter *meter) {
  static const int scale = 10;
  meter->scale = &scale;
}
int meter_scale(struct meter *meter) { return *meter->scale; }

// A comparison hides behind a returned flag, and another behind a count of iterations.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --executions 50000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --executions 50000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 6/6 {{.*}} faults 0
#include <stdbool.h>
#include <stddef.h>

static bool is_marker(int value) { return value / 7 == 130913; }

int has_five_markers(const int *values, size_t count) {
  size_t markers = 0;
  for (size_t i = 0; i < count; i++)
    if (is_marker(values[i]))
      markers++;
  if (markers == 5)
    return 1;
  return 0;
}

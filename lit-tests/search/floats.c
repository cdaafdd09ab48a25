// A narrow window behind a non-linear function, and an exact equality.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --executions 50000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --executions 50000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 6/6 {{.*}} faults 0
#include <math.h>

int resonance(double mass, double stiffness) {
  if (!(mass > 0.5))
    return 0;
  if (fabs(sqrt(stiffness / mass) - 41.3) < 1e-6)
    return 1;
  return 3 * mass + 1 == 1000.75 ? 2 : 3;
}

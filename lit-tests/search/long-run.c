// A mutant is cut short when it runs far longer than its parent, unless it has come to new code.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t
// RUN: %t.gen %quick --criteria branch --executions 300 --out %t | FileCheck %s
// CHECK: branches 4/4
int digest(int mode) {
  volatile unsigned sum = 0;
  if (mode == 77)
    for (unsigned round = 0; round < 900000; ++round)
      sum = sum + round;
  return sum & 1;
}

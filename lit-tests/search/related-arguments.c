// Each condition ties arguments together, so a change to one must be followed through.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --executions 100000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --executions 100000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 12/12 {{.*}} faults 0
int settle(int booked, int quoted, int fee, int total) {
  if (booked < 70000 || booked != quoted)
    return 0;
  if (fee < 300 || (long long)quoted + fee != total)
    return 1;
  if (3LL * fee == booked)
    return 2;
  return total / 1000 == 123 ? 3 : 4;
}

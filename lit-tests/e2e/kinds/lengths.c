// Names say nothing here, so trials must tell a length from an index from a fixed size.
// RUN: rm -rf %t && allele gen %quick --executions 20000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: FileCheck %s < %t/rules.txt
// SUM: branches 100%{{.*}} 0 faults
// CHECK-DAG: last a counted-by k  # from a trial
// CHECK-DAG: pick a indexed-by k  # from a trial
// CHECK-DAG: trace m min-elements 4  # from a trial
int last(const short *a, unsigned k) { return k > 5 ? a[k - 1] : k ? -a[k - 1] : 0; }
int pick(const short *a, unsigned k) { return a[k] == 9 ? 1 : 0; }
int trace(const short *m) { return m[0] + m[3] == 100 ? 1 : 0; }

// Names say nothing here, so trials must tell a length from an index from a fixed size.
// RUN: rm -rf %t && allele gen %quick --executions 20000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: FileCheck %s < %t/rules.txt
//
// Whichever overrun comes first, and however far from its array, it is no fault.
// RUN: %cc -O2 %s %runtime -o %t.gen
// RUN: sh -c 'for seed in 1 2 3 4 5 6 7 8; do %t.gen %quick --executions 3000 --seed $seed --out %t.$seed; done' | grep -c "faults 0" | grep 8
// SUM: branches 100%{{.*}} 0 faults
// CHECK-DAG: last a counted-by k  # from a trial
// CHECK-DAG: pick a indexed-by k  # from a trial
// CHECK-DAG: trace m min-elements 4  # from a trial
int last(const short *a, unsigned k) { return k > 5 ? a[k - 1] : k ? -a[k - 1] : 0; }
int pick(const short *a, unsigned k) { return a[k] == 9 ? 1 : 0; }
int trace(const short *m) { return m[0] + m[3] == 100 ? 1 : 0; }

// Every branch can be covered without showing each condition's own effect, so pairs are goals too.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t
// RUN: %t.gen %quick --criteria branch,mcdc --executions 20000 --out %t
// RUN: FileCheck %s < %t/report.json
// RUN: cat %t/api/* | FileCheck %s --check-prefix=TEST
// CHECK:      "mcdc": {
// CHECK-NEXT:   "total": 4,
// CHECK-NEXT:   "covered": 4
// TEST: MC/DC: `speed > 900` is {{true|false}}, `{{.*}}` is
int must_warn(int speed, int height, int flaps, int gear) {
  return (speed > 900 || height == 3300) && (flaps == 25 || gear == -4);
}

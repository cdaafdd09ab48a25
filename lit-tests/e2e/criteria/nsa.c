// Negative selection finds each path of a small space, and goes on when its self set has covered that space.
// RUN: rm -rf %t && mkdir %t && cd %t && %cc %s %runtime -o gen
// RUN: printf 'pick a at-least 1\npick a at-most 6\npick b at-least 1\npick b at-most 6\n' > rules.txt
// RUN: ./gen %quick --algorithm nsa --criteria path --rules rules.txt --executions 5000
// RUN: %goals path | FileCheck %s
// RUN: grep -E '"executions": 5[0-9]{3},' allele-tests/report.json
// CHECK: path {"total": 4, "covered": 3}
int pick(int a, int b) {
  if (a > 6)
    return 0;
  return a == 3 && b == 5 ? 1 : 2;
}

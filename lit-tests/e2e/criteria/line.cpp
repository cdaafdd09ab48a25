// The driver's figure is llvm-cov's, from a replay of the suite, and `predicted` is the search's own.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: allele gen %quick --executions 20000 --criteria line %s
// RUN: %python %S/Inputs/goals.py allele-tests line | FileCheck %s
// All 18 lines of the function count, and one cannot run.
// CHECK: line {"total": 18, "covered": 17, "predicted": 17}
int walk(unsigned char count, int key) {
  int sum = 0;
  while (count-- > 253 && key != 5)
    ++sum;
  switch (key) {
  case 4000:
    goto out;
  }
  try {
    if (key == -808)
      throw key;
  } catch (int) {
    sum = -1;
  }
  if (sum > 2)
    sum = 0;
out:
  return sum; }

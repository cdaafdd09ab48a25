// Any optimisation level and either linker gives a generator. A program with nothing instrumented says so.
// RUN: rm -rf %t.out
// RUN: %cc -O0 %s %runtime -o %t && %t %quick --executions 500 --out %t.out | FileCheck %s
// RUN: %cc -O3 -flto -fuse-ld=lld %s %runtime -o %t && %t %quick --executions 500 --out %t.out | FileCheck %s
// RUN: clang -Dmain=other %s %runtime -o %t && not %t 2>&1 | FileCheck %s --check-prefix=PLAIN
// CHECK: branches 2/2
// PLAIN: error: nothing in this program was compiled with -fpass-plugin
int main(int argc, char **argv) { return argc > 2 ? argv[2][0] : 0; }

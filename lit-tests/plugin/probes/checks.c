// Undefined behaviour ends in __allele_check_failed, and some checks have a distance.
// RUN: %recorder
// DEFINE: %{run} = %cc -O2 -w %s %link -o %t
// RUN: %{run} -DCODE='sink = big + seven' && %t watch | FileCheck %s --check-prefix=OVERFLOW
// OVERFLOW:      signed 2147483654 2147483647
// OVERFLOW-NEXT: check 0 failed
// RUN: %{run} -DCODE='sink = big + seven' -fwrapv && %t watch | FileCheck %s --check-prefix=DEFINED
// DEFINED:      driving
// DEFINED-NEXT: counters
// RUN: %{run} -DCODE='sink = (long)big * big * -seven' && %t watch | FileCheck %s --check-prefix=WIDE
// WIDE:      signed -9223372036854775808 -9223372036854775808
// WIDE-NEXT: check 0 failed
// RUN: %{run} -DCODE='sink = big / seven; sink = big / zero' && %t watch | FileCheck %s --check-prefix=DIVISION
// DIVISION:      signed 7 0
// DIVISION-NEXT: signed 0 0
// DIVISION-NEXT: check 1 failed
// RUN: %{run} -DCODE='sink = 1u << big' && %t watch | FileCheck %s --check-prefix=SHIFT
// SHIFT:      signed 2147483647 31
// SHIFT-NEXT: check 2 failed
// RUN: %{run} -DCODE='sink = table[seven]' && %t watch | FileCheck %s --check-prefix=INDEX
// INDEX:      signed 7 4
// INDEX-NEXT: check 3 failed
// RUN: %{run} -DCODE='int *none = 0; *none = 1' && %t | FileCheck %s --check-prefix=NULL
// NULL: check 4 failed
// RUN: %{run} -DCODE='sink = big * 2.0' && %t | FileCheck %s --check-prefix=CAST
// CAST: check 7 failed
// RUN: %{run} -DCODE='while (!(int){0}) {}' && %t | FileCheck %s --check-prefix=FUEL
// FUEL: out of fuel
// RUN: %{run} -DCODE='int unset; if (unset == 1) sink = 1' && %t watch | FileCheck %s --check-prefix=FILL
// FILL: signed -1414812757 1

volatile int big = 2147483647, seven = 7, zero, sink;
int table[4];

void drive(void) {
  CODE;
}

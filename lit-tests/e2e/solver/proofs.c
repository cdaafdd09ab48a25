// With no search, the solver is asked about every goal. It proves just those that no call reaches.
// RUN: %cc -O2 %s %runtime -o %t.gen
// RUN: %t.gen %quick --no-search --out %t.suite
// RUN: %python %S/Inputs/verdicts.py %t.suite/report.json | FileCheck %s --implicit-check-not='`'
// RUN: allele explain --out %t.suite %s:17 | FileCheck %s --check-prefix EXPLAIN
// EXPLAIN: `level > 20` is never true, in contradiction
// EXPLAIN-NEXT: It is infeasible
// EXPLAIN-NOT: If you know the way
#include <stdint.h>

struct meter { int level; uint8_t history[4]; };
void unknown(void);

int contradiction(int level) {
  if (level > 10)
    return 0;
  if (level > 20) // CHECK: [[@LINE]]: `level > 20` True: the range of a value
    return 1;
  return 2;
}

int parity(unsigned count) {
  if (count & 1)
    return 0;
  return count * 3 % 2 ? 1 : 2; // CHECK: [[@LINE]]: `count * 3 % 2` True: it contradicts what holds after line [[@LINE-2]]
}

#define FAIL() do { return -1; } while (0)
int cut_off(int code) {
  if (code)
    FAIL(); // CHECK: [[@LINE]]: `0` False: no path leads there
  return 0;
}

int field(struct meter *meter, uint8_t sample) {
  meter->history[sample & 3] = sample | 1;
  return meter->history[sample & 3] == 0 ? 1 : 2; // CHECK: [[@LINE]]: `{{.*}}` True: no values give that
}

static const int kPrimes[4] = {2, 3, 5, 7};
static int prime(unsigned index) { return kPrimes[index % 4]; }
int call_and_table(unsigned index) {
  return prime(index) == 6 ? 1 : 2; // CHECK: [[@LINE]]: `prime(index) == 6` True
}

int unrolled(uint8_t bits) {
  int ones = 0;
  for (; bits; bits >>= 1)
    ones += bits & 1;
  return ones > 8 ? 1 : 2; // CHECK: [[@LINE]]: `ones > 8` True
}

int past_any_loop(unsigned turns, unsigned limit) {
  unsigned done = 0;
  while (done < turns)
    done += limit | 1;
  return done < turns ? 1 : 2; // CHECK: [[@LINE]]: `done < turns` True
}

int real(float weight) {
  return weight * weight < 0 ? 1 : 2; // CHECK: [[@LINE]]: `weight * weight < 0` True
}

// Both sides of each condition can be taken, but the second never decides alone.
int masked(unsigned flags) {
  return (flags & 1) && (flags & 2 || !(flags & 2) == flags % 2) ? 1 : 2; // CHECK: [[@LINE]]: `!(flags & 2) == flags % 2` False
}

// Each of the rest only looks infeasible.

int wraps(int value) { return value + 1 < value ? 1 : 2; }
int not_a_number(double value) { return value < 1 || value >= 1 ? 1 : 2; }
int wide_shift(unsigned by) { return 1u << by == 1 && by != 0 ? 1 : 2; }

int aliased(struct meter *meter, char *byte) {
  meter->level = 0;
  byte[1] = 1;
  return meter->level != 0 ? 1 : 2;
}

int changed_by_call(struct meter *meter) {
  meter->level = 0;
  unknown();
  return meter->level != 0 ? 1 : 2;
}

int changes_by_itself(volatile int *port) {
  *port = 0;
  return *port != 0 ? 1 : 2;
}

int past_the_bound(unsigned turns) {
  unsigned cells[1] = {0};
  for (unsigned turn = 0; turn < turns; turn++)
    cells[0] += 2;
  return cells[0] == 200000 ? 1 : 2;
}

int unset(int is_set) {
  int value;
  if (is_set)
    value = 5;
  return value != 5 ? 1 : 2;
}

int never_leaves(int value) {
  for (;;)
    do
      unknown();
    while (0);
}

#define PICK(last) ((last) ? 3 : 4)
int constant_choice(int code) {
  if (code)
    return PICK(0);
  return 0;
}

// CHECK: 9 infeasible; MC/DC 2 infeasible

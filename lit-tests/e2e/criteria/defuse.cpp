#include "trace.h"

int choose(int key) { SET(key)
  int size = 1; SET(size)
  USE(key) switch (key) {
  case 7: size = 2; SET(size) break;
  case 900: size = 3; SET(size) goto out;
  }
  USE(size) size *= 2; SET(size)
out:
  USE(size) return size;
}

int loops(unsigned char n) { SET(n)
  int last = 0; SET(last)
  for (;;) { USE(n) if (n < 254) break;
    USE(n) last = n; SET(last)
    n = 0; SET(n)
  }
  USE(last) return last;
}

static void risky(int x) { if (x == 555) throw x; }
int caught(int x) {
  int stage = 1; SET(stage)
  try {
    risky(x);
    stage = 2; SET(stage)
  } catch (int) {}
  USE(stage) return stage;
}

class Box {
public:
  Box() { size_ = 0; SET(size_) }
  void fill(int a) { if (a > 5 && a < 7) { size_ = 4; SET(size_) } }
  void reset() { size_ = 1;
    size_ = 2; SET(size_) }
  int size() const { USE(size_) return size_; }
private:
  int size_;
};

static int mode;
void enter() { mode = 1; SET(mode) }
int leave() { USE(mode) return mode; }

// A definition pairs with each use that some path reaches without another definition. Of the 22 pairs, one cannot
// run: after `n = 0` the loop always ends.
// RUN: %generate defuse
// RUN: %goals defuse | FileCheck %s
// CHECK: defuse {"total": 22, "covered": 21, "all_defs": {"total": 18, "covered": 18}, "all_uses": {"total": 22, "covered": 21}}
// CHECK-NEXT: Box::fill covered `a` as passed is used at 36:
// CHECK-NEXT: Box::fill covered `a` as passed is used at 36:
// CHECK-NEXT: Box::size covered `size_` as set at 35:{{.*}} used at 39:
// CHECK-NEXT: Box::size covered `size_` as set at 36:{{.*}} used at 39:
// CHECK-NEXT: Box::size covered `size_` as set at 38:{{.*}} used at 39:
// CHECK-NEXT: caught covered `stage` as set at 25:{{.*}} used at 30:
// CHECK-NEXT: caught covered `stage` as set at 28:{{.*}} used at 30:
// CHECK-NEXT: caught covered `x` as passed is used at 27:
// CHECK-NEXT: choose covered `key` as passed is used at 5:
// CHECK-NEXT: choose covered `size` as set at 4:{{.*}} used at 9:
// CHECK-NEXT: choose covered `size` as set at 6:{{.*}} used at 9:
// CHECK-NEXT: choose covered `size` as set at 7:{{.*}} used at 11:
// CHECK-NEXT: choose covered `size` as set at 9:{{.*}} used at 11:
// CHECK-NEXT: leave covered `mode` as set at 45:{{.*}} used at 46:
// CHECK-NEXT: loops covered `last` as set at 15:{{.*}} used at 20:
// CHECK-NEXT: loops covered `last` as set at 17:{{.*}} used at 20:
// CHECK-NEXT: loops covered `n` as passed is used at 16:
// CHECK-NEXT: loops covered `n` as passed is used at 17:
// CHECK-NEXT: loops covered `n` as set at 18:{{.*}} used at 16:
// CHECK-NEXT: loops open `n` as set at 18:{{.*}} used at 17:
// CHECK-NEXT: risky covered `x` as passed is used at 23:
// CHECK-NEXT: risky covered `x` as passed is used at 23:
// CHECK-NEXT: end

// RUN: %replay | FileCheck %s --check-prefix REPLAY
// REPLAY: saw 14-16 14-17 15-20 17-20 18-16 25-30 28-30 3-5 35-39 36-39 38-39 4-9 45-46 6-9 7-11 9-11 .

// RUN: allele explain %s:17 | FileCheck %s --check-prefix EXPLAIN
// EXPLAIN: defuse: no test shows this: `n` as set at 18:

// Mutable globals that the unit defines can be set and read.
// RUN: %cc -c -o %t.o %s 2>&1 | FileCheck %s --implicit-check-not=Global

// CHECK: GlobalSetter level `level = $0` (int level) -> void | in globals.c
// CHECK: GlobalGetter level `level` () -> int level | in globals.c
int level;
int level;

// CHECK: GlobalSetter origin `origin = $0` (struct point origin) -> void | internal
// CHECK: GlobalGetter origin `origin` () -> struct point origin | internal
static struct point { int x, y; } origin = {1, 2};

// CHECK: GlobalSetter range `range[0] = $0`
// CHECK: GlobalGetter range `range[0]`
// CHECK: GlobalSetter range `range[1] = $0`
// CHECK: GlobalGetter range `range[1]`
double range[2];

const int constant = 3;
extern int elsewhere;
char large[4096];

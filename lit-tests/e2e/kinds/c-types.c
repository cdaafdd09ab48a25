// C that is not C++: its tests are in C, and spell every kind of value.
// RUN: rm -rf %t && allele gen %quick --executions 20000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: cat %t/api/*.c | FileCheck %s
// SUM: branches 100%{{.*}} 0 faults
// CHECK-DAG: .new = -3
// CHECK-DAG: SHAPE_DISC
// CHECK-DAG: NAN
#include <math.h>
#include <string.h>
#include <wchar.h>

enum shape { SHAPE_BOX = 3, SHAPE_DISC = 70 };
struct class {
  int new : 4;
  unsigned : 3;
  enum shape shape;
  union {
    float radius;
    short sides[2];
  };
  struct class *next;
};
struct row {
  unsigned char count;
  long cells[];
};

int template(const struct class *this) {
  if (this->new == -3 && this->shape == SHAPE_DISC)
    return this->radius > 8 ? 1 : 2;
  return this->next && this->next->next ? 3 : 4;
}
int ends_in_nine(const struct row *row) { return row->count > 1 && row->cells[row->count - 1] == 9; }
int corner(const int grid[2][3]) { return grid[1][2] == 5 ? 1 : 0; }
const char *odd(const char *text) { return strcmp(text, "\"?\?/\xff*/") == 0 ? "\\\n\x80" : NULL; }
int is_euro(const wchar_t *text) { return text[0] == 0x20AC ? 1 : 0; }
long double invert(long double x) { return x != x ? x : x == 0 ? INFINITY : 1 / x; }
int is_huge(__int128 n) { return n >> 90 == 3 ? 1 : 0; }
int old(c, f) char c; float f; { return c == 'x' && f > 2; }

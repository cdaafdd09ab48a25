// A variadic function is only called with arguments that it reads correctly.
// RUN: %cc -c -o %t.o %s 2>&1 | FileCheck %s --implicit-check-not=Function
#include <stdarg.h>

// CHECK: Function log_line `log_line($0, "%s", $1)` (int level, const char *text nonnull)
// CHECK: Function log_line `log_line($0, "%d", $1)` (int level, int value)
void log_line(int level, const char *fmt, ...) {}

// CHECK: Function join `join($0, (const char *)NULL)`
// CHECK: Function join `join($0, $1, (const char *)NULL)`
// CHECK: Function join `join($0, $1, $2, (const char *)NULL)`
int join(const char *first, ...) {
  va_list rest;
  va_start(rest, first);
  while (va_arg(rest, const char *)) {
  }
  va_end(rest);
  return 0;
}

// CHECK: Function sum `call_sum(0)` ()
// CHECK: Function sum `call_sum(1, $0)` (double value)
// CHECK: Function sum `call_sum(2, $0, $1)`
// CHECK: static double call_sum(int arg1, ...) {
// CHECK: result = sum(arg1, rest);
double sum(int count, va_list values) { return count ? va_arg(values, double) : 0; }

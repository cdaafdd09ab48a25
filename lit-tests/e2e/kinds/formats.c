// A variadic function with a language of its own gets the arguments that each letter reads.
// RUN: rm -rf %t && allele gen %quick --executions 30000 --out %t %s | FileCheck %s --implicit-check-not=dropped
// CHECK: 0 faults
// RUN: cat %t/api/* > %t/all && grep -F 'weigh("[i]", ' %t/all && grep -F 'weigh("f", ' %t/all
// RUN: grep -E 'weigh\("\{si\}", .*"key", ' %t/all
#include <stdarg.h>
#include <string.h>

static int item(const char **format, va_list *rest) {
  switch (*(*format)++) {
  case 'i':
    return va_arg(*rest, int) == 7 ? 1 : 2;
  case 'f':
    return va_arg(*rest, double) > 0.5 ? 3 : 4;
  case '[':
    return **format == ']' ? 0 : item(format, rest) == 1 ? 5 : 6;
  case '{':
    if (*(*format)++ != 's' || strcmp(va_arg(*rest, const char *), "key") != 0)
      return 0;
    return item(format, rest) == 1 ? 7 : 8;
  default:
    return -1;
  }
}

int weigh(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  const int weight = item(&format, &rest);
  va_end(rest);
  return weight;
}

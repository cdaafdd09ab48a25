// Each kind of fault is found behind checks that look complete, once, with a reproducer that the driver has run.
// RUN: rm -rf %t && allele gen %quick --executions 100000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: FileCheck %s < %t/report.json
// SUM: 6 faults
// CHECK: "faults": [
#include <stdlib.h>
#include <string.h>

int month_length(int month) {
  static const int lengths[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  // CHECK:      "kind": "index-out-of-bounds"
  // CHECK-NEXT: "file"
  // CHECK-NEXT: "line": [[@LINE+1]],
  return month < 1 || month > 12 ? -1 : lengths[month];
}

int slope(int rise, int from, int to) {
  if (rise < 0 || from < 5000 || to < from)
    return -1;
  // CHECK:      "kind": "invalid-division"
  // CHECK-NEXT: "file"
  // CHECK-NEXT: "line": [[@LINE+1]],
  return rise / (to - from);
}

int area(int width, int height) {
  if (width < 1 || width > 46400 || height < 1 || height > 46300)
    return -1;
  // CHECK:      "kind": "signed-overflow"
  // CHECK-NEXT: "file"
  // CHECK-NEXT: "line": [[@LINE+1]],
  return width * height;
}

int is_comment(const char *line) {
  // CHECK:      "kind": "leak"
  // CHECK-NEXT: "file"
  // CHECK-NEXT: "line": [[@LINE+1]],
  char *copy = strdup(line);
  if (copy[0] == '#')
    return 1;
  free(copy);
  return 0;
}

int first_of_quoted(const char *line) {
  char *copy = strdup(line);
  if (copy[0] != '"') {
    free(copy);
    return -1;
  }
  free(copy);
  // CHECK:      "kind": "use-after-free"
  // CHECK-NEXT: "file"
  // CHECK-NEXT: "line": [[@LINE+1]],
  return copy[1];
}

int value_of(const char *setting) {
  if (strncmp(setting, "set ", 4) != 0)
    return -1;
  const char *equals = strchr(setting, '=');
  // CHECK:      "kind": "null-dereference"
  // CHECK-NEXT: "file"
  // CHECK-NEXT: "line": [[@LINE+1]],
  return *equals;
}
// CHECK: "misuses": [

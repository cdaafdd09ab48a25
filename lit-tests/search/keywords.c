// Keywords are matched by the C library, and by hand a byte at a time.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --executions 50000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --executions 50000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 12/12 {{.*}} faults 0
#include <string.h>

static int starts_with(const char *text, const char *word) {
  for (; *word; word++, text++)
    if (*text != *word)
      return 0;
  return 1;
}

int classify(const char *line) {
  if (!starts_with(line, "transaction "))
    return 0;
  if (strncmp(line + 12, "rollback", 8) == 0)
    return strstr(line + 20, "savepoint") ? 2 : 1;
  return strcmp(line + 12, "commit") == 0 ? 3 : 4;
}

// Nine answers on standard input lead to a data file, whose record is read with sscanf.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --criteria branch --executions 20000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --criteria branch --executions 20000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 14/14
#include <stdio.h>

int interview(void) {
  char line[64];
  for (int question = 0; question < 9; ++question)
    if (!fgets(line, sizeof line, stdin))
      return -1;
  FILE *file = fopen("stars.cat", "r");
  if (!file)
    return -2;
  const char *record = fgets(line, sizeof line, file);
  fclose(file);
  double epoch = 0, hours = 0;
  int number = 0;
  if (!record || sscanf(record, "%d %lf %lf", &number, &hours, &epoch) != 3)
    return -3;
  if (epoch == 1950.25)
    return 1;
  return number == 88 ? 2 : 3;
}

// Callbacks, undefined functions, globals, standard input, files and allocation are inputs too.
// RUN: rm -rf %t && allele gen %quick --executions 40000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: cat %t/api/* | FileCheck %s
// SUM: branches 100%{{.*}} 0 faults
// CHECK-DAG: allele_set_stdin("y
// CHECK-DAG: allele_write_file("settings.ini"
// CHECK-DAG: allele_fail_allocation(2)
// CHECK-DAG: verbosity = 4
// CHECK-DAG: current = &
// CHECK-DAG: EXPECT_OUTPUT("loud\n")
// CHECK-DAG: script_stub_read_sensor(results
#include <stdio.h>
#include <stdlib.h>

int read_sensor(void);
int verbosity;

int is_rising(int (*sample)(void)) {
  const int first = sample();
  return first == 5 && sample() == 6;
}
int is_hot(void) { return read_sensor() > 90 ? 1 : 0; }
void greet(void) {
  if (verbosity == 4)
    puts("loud");
}
struct profile {
  int age;
} *current;
int is_adult(void) { return current->age >= 18 ? 1 : 0; }
int agrees(void) { return getchar() == 'y' ? 1 : 0; }

int has_section(void) {
  FILE *file = fopen("settings.ini", "r");
  if (!file)
    return -1;
  const int first = fgetc(file);
  fclose(file);
  return first == '[' ? 1 : 0;
}

int can_allocate_twice(void) {
  void *first = malloc(8), *second = malloc(8);
  const int result = first && second;
  free(first);
  free(second);
  return result;
}

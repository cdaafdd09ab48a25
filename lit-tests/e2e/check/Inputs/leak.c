#include <stdlib.h>
#include <string.h>

// DEFECT
int early_return(int size) {
  char *buffer = malloc(16);
  if (!buffer)
    return -1;
  if (size > 16)
    return -2;
  buffer[0] = (char)size;
  free(buffer);
  return 0;
}

// DEFECT
int second_fails(void) {
  char *first = malloc(8);
  if (!first)
    return -1;
  char *second = malloc(8);
  if (!second)
    return -2;
  free(first);
  free(second);
  return 0;
}

// DEFECT
int overwritten(int mode) {
  int *cell = calloc(1, sizeof *cell);
  if (mode == 31337)
    cell = calloc(2, sizeof *cell);
  int value = cell ? *cell : 0;
  free(cell);
  return value;
}

// DEFECT
int by_command(const char *command) {
  char *copy = strdup(command);
  if (!copy)
    return -1;
  if (strcmp(copy, "quit") == 0)
    return 1;
  free(copy);
  return 0;
}

// DEFECT
int two_flags(int keeps, int cleans) {
  char *scratch = NULL;
  if (keeps == 5)
    scratch = malloc(32);
  if (cleans != 9)
    free(scratch);
  return keeps == cleans;
}

// LOOK-ALIKE
int freed_by_parity(unsigned count) {
  char *scratch = NULL;
  if (count % 2 == 1)
    scratch = malloc(4);
  if (count & 1)
    free(scratch);
  return 0;
}

// LOOK-ALIKE
int freed_by_mask(unsigned flags) {
  char *scratch = NULL;
  if (flags & 4)
    scratch = malloc(4);
  if (flags & 12)
    free(scratch);
  return 0;
}

// LOOK-ALIKE
int freed_by_weight(float weight) {
  char *scratch = NULL;
  if (weight > 2.0f)
    scratch = malloc(4);
  if (weight > 1.0f)
    free(scratch);
  return 0;
}

// LOOK-ALIKE
int freed_unless_odd_square(unsigned side) {
  char *scratch = malloc(4);
  if (side * side % 4 == 3)
    return 1;
  free(scratch);
  return 0;
}

// LOOK-ALIKE
int freed_in_order(int low, int middle, int high) {
  char *scratch = NULL;
  if (low < middle && middle < high)
    scratch = malloc(4);
  if (low < high)
    free(scratch);
  return 0;
}

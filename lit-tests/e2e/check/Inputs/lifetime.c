#include <stdlib.h>

struct link { int value; struct link *next; };

// DEFECT
int read_after_error(int code) {
  int *status = calloc(1, sizeof *status);
  if (!status)
    return -1;
  if (code == 500) {
    free(status);
    return *status;
  }
  free(status);
  return 0;
}

// DEFECT
int freed_twice(int first, int second) {
  char *buffer = malloc(8);
  if (first == 123456)
    free(buffer);
  if (first != 123456 || second == -first)
    free(buffer);
  return 0;
}

// DEFECT
int sum_and_free(int value) {
  struct link *head = calloc(1, sizeof *head);
  int sum = 0;
  for (struct link *link = head; link; link = link->next) {
    sum = value;
    free(link);
  }
  return sum;
}

// DEFECT
int grown(int grows) {
  char *text = calloc(2, 1);
  if (!text)
    return -1;
  char *cursor = text;
  if (grows > 100) {
    free(text);
    text = calloc(64, 1);
  }
  int first = *cursor;
  free(text);
  return first;
}

static void release_if(int *cell, unsigned flags) {
  if ((flags & 0xff00) == 0x4200)
    free(cell);
}

// DEFECT
int released_by_helper(unsigned flags) {
  int *cell = malloc(sizeof *cell);
  if (!cell)
    return -1;
  release_if(cell, flags);
  *cell = 1;
  free(cell);
  return 0;
}

// LOOK-ALIKE
int used_by_parity(unsigned count) {
  int *cell = calloc(1, sizeof *cell), value = 0;
  if (!cell)
    return -1;
  if (count % 2 == 0)
    free(cell);
  if (count & 1) {
    value = *cell;
    free(cell);
  }
  return value;
}

// LOOK-ALIKE
int freed_by_halves(unsigned flags) {
  char *buffer = malloc(8);
  if (flags & 8)
    free(buffer);
  if (~flags & 8)
    free(buffer);
  return 0;
}

// LOOK-ALIKE
int used_by_size(double size) {
  int *cell = calloc(1, sizeof *cell);
  if (!cell)
    return -1;
  if (size > 5.0)
    free(cell);
  int value = size < 2.0 ? *cell : 0;
  if (!(size > 5.0))
    free(cell);
  return value;
}

// LOOK-ALIKE
int used_unless_odd_product(unsigned teams) {
  int *cell = calloc(1, sizeof *cell);
  if (!cell)
    return -1;
  if (teams * (teams - 1) % 2)
    free(cell);
  int value = *cell;
  free(cell);
  return value;
}

// LOOK-ALIKE
int used_in_order(int low, int middle, int high) {
  int *cell = calloc(1, sizeof *cell);
  if (!cell)
    return -1;
  if (low >= high)
    free(cell);
  int value = low < middle && middle < high ? *cell : 0;
  if (low < high)
    free(cell);
  return value;
}

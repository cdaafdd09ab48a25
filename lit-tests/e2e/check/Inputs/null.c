#include <stdlib.h>
#include <string.h>

struct node { int key; struct node *next; };
static int fallback = 7;

// DEFECT
int read_after_warning(const int *cell, int *warnings) {
  if (!cell && warnings)
    ++*warnings;
  return *cell;
}

// DEFECT
int pick_slot(int code) {
  int *slot = NULL;
  if (code != 48879)
    slot = &fallback;
  return *slot;
}

static struct node *find(struct node *head, int key) {
  for (; head; head = head->next)
    if (head->key == key)
      break;
  return head;
}

// DEFECT
int key_after(int key) {
  struct node second = {2, NULL}, first = {1, &second};
  if (key < 1 || key > 2)
    return 0;
  return find(&first, key)->next->key;
}

// DEFECT
size_t label_length(unsigned width, unsigned height) {
  const char *label = "box";
  if (width * height == 7663 && width > 1 && width < 100)
    label = NULL;
  return strlen(label);
}

// DEFECT
int first_byte(int wants_copy) {
  char *copy = malloc(4);
  if (!copy && !wants_copy)
    return -1;
  copy[0] = 'x';
  int first = copy[0];
  free(copy);
  return first;
}

// LOOK-ALIKE
int by_parity(unsigned count) {
  int *slot = NULL;
  if (count % 2 == 0)
    slot = &fallback;
  return (count & 1) == 0 ? *slot : 0;
}

// LOOK-ALIKE
int by_mask(unsigned flags) {
  int *slot = NULL;
  if (flags & 6)
    slot = &fallback;
  if (flags & 2)
    return *slot;
  return 0;
}

// LOOK-ALIKE
int by_temperature(double degrees) {
  int *slot = NULL;
  if (degrees > 10.0)
    slot = &fallback;
  if (degrees > 20.0)
    return *slot;
  return 0;
}

// LOOK-ALIKE
int by_order(int low, int middle, int high) {
  int *slot = NULL;
  if (low < high)
    slot = &fallback;
  if (low < middle && middle < high)
    return *slot;
  return 0;
}

// LOOK-ALIKE
int by_flag(const int *cell, unsigned char level) {
  int *slot = NULL;
  if (level / 16 < 16)
    slot = &fallback;
  return *slot + *cell;
}

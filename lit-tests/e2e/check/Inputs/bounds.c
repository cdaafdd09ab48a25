#include <stdlib.h>
#include <string.h>

static int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

// DEFECT
int days_in(int month) {
  if (month == 12)
    return days[month];
  return month >= 0 && month < 12 ? days[month] : 0;
}

// DEFECT
int clear_all(int value) {
  int cells[3];
  for (int index = 0; index <= 3; index++)
    cells[index] = value;
  return cells[0];
}

// DEFECT
int previous_month(int month) {
  if (month > 11)
    return 0;
  if (month > 0)
    return days[month - 1];
  return month < 0 ? 0 : days[month - 1];
}

// DEFECT
int terminate(int is_quoted) {
  char *text = calloc(4, 1);
  if (!text)
    return -1;
  text[is_quoted == 777 ? 4 : 3] = 1;
  int first = text[0];
  free(text);
  return first;
}

// DEFECT
int name_unit(unsigned exponent) {
  char name[6];
  if (exponent * 3 == 1503)
    strcpy(name, "myriads");
  else
    strcpy(name, "ones");
  return name[0];
}

// LOOK-ALIKE
int last_by_parity(unsigned count) {
  int index = 12;
  if (count % 2 == 0)
    index = 11;
  return (count & 1) ? 0 : days[index];
}

// LOOK-ALIKE
int last_by_mask(unsigned flags) {
  int index = -1;
  if (flags & 3)
    index = 0;
  return (flags & 1) ? days[index] : 0;
}

// LOOK-ALIKE
int by_share(double share) {
  int index = 12;
  if (share < 1.0)
    index = 5;
  return share < 0.5 ? days[index] : 0;
}

// LOOK-ALIKE
int by_sum(unsigned char first, unsigned char second) {
  int sum = first + second;
  if (sum > 600)
    return days[sum];
  return days[sum / 43];
}

// LOOK-ALIKE
int by_difference(unsigned char low, unsigned char high) {
  char marks[4] = {0};
  int index = 4;
  if (low != high)
    index = 3;
  return (low ^ high) > 2 ? marks[index] : 0;
}

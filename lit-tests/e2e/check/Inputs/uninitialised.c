#include <stdlib.h>

struct point { int x, y; };

// DEFECT
int sign_of(int value) {
  int sign;
  if (value > 0)
    sign = 1;
  else if (value < 0)
    sign = -1;
  return sign;
}

// DEFECT
int is_allowed(unsigned token) {
  int allowed;
  if (token * 2654435761u != 0x1234abcdu)
    allowed = 0;
  if (allowed)
    return 1;
  return 0;
}

static void parse_digit(char text, int *digit) {
  if (text >= '0' && text <= '9')
    *digit = text - '0';
}

// DEFECT
int is_seven(char text) {
  int digit;
  parse_digit(text, &digit);
  return digit == 7 ? 70 : text;
}

// DEFECT
int is_on_axis(int x, int is_flat) {
  struct point point;
  point.x = x;
  if (is_flat != 4242)
    point.y = 0;
  if (point.y > 0)
    return 0;
  return point.x != 0;
}

// DEFECT
int last_cell(int is_filled) {
  unsigned char *cells = malloc(4);
  if (!cells)
    return -1;
  cells[0] = 1;
  if (is_filled)
    cells[3] = 2;
  int last = cells[3];
  free(cells);
  return last;
}

// LOOK-ALIKE
int set_by_parity(unsigned count) {
  int half;
  if (count % 2 == 0)
    half = 1;
  if ((count & 1) == 0)
    return half;
  return 0;
}

// LOOK-ALIKE
int set_by_mask(unsigned mode) {
  int width;
  switch (mode & 1) {
  case 0:
    width = 8;
    break;
  case 1:
    width = 16;
    break;
  }
  return width;
}

// LOOK-ALIKE
int set_by_level(float level) {
  struct point point;
  if (level > 0.0f)
    point.y = 3;
  if (level > 1.0f)
    return point.y;
  return 0;
}

// LOOK-ALIKE
int set_to_the_fill(unsigned code) {
  unsigned value;
  if (code >> 8 == 0xbebebe)
    value = code;
  if (code == 0xbebebebeu)
    return value > 9;
  return 0;
}

// LOOK-ALIKE
int set_in_loop(unsigned char count) {
  int last;
  for (int index = 0; index < (count & 3) + 1; index++)
    last = index;
  return last;
}

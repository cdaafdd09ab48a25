/* Every kind of mutant, in functions of two bytes. No mutant of them reads or writes out of bounds. */
#define LIMIT 40
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct cell { int count; unsigned flag : 3; double weight; };
static int total;
static void add(int amount) { total += amount; }

int compare(signed char a, unsigned char b) {
  if (a < 3 && b >= LIMIT)
    return 1;
  if (a == b || (a > 100 && !(b & 1)) || b <= 2)
    return 2;
  return a != 0 ? MAX(a, b) : -b;
}

int compute(signed char a, unsigned char b) {
  int sum = 0;
  unsigned bits = b;
  sum += a * 3 - b / 7 + a % 5;
  bits = (bits << 2 | bits >> 3) ^ (~bits & 0x3Cu);
  bits |= a & b | 64;
  return sum+-(int)bits;
}

int loop(signed char a, unsigned char b) {
  int left = b % 8;
  total = 0;
  while (left > 0) {
    add(a);
    left--;
  }
  for (int turn = 0; turn < 3; ++turn)
    if (turn == a)
      total = 5;
  return total;
}

int fields(signed char a, unsigned char b) {
  struct cell cell = {0, 0, 1.5};
  _Bool both = a > 0 && b > 9;
  cell.count = a;
  cell.flag = b & 7;
  cell.weight = cell.weight * a + b / 4.0;
  if (both)
    cell.count++;
  return cell.count + cell.flag + (cell.weight < 10);
}

int same(signed char a, unsigned char b) {
  int larger = a;
  if (b > larger)
    larger = b;
  if (b < 300)
    return larger;
  return 7;
}

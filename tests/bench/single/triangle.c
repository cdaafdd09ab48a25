/* Three predicates without short circuits, and so four paths. */
enum kind { NO_TRIANGLE, SCALENE, ISOSCELES, EQUILATERAL };

enum kind classify(int a, int b, int c) {
  const long long x = a;
  const long long y = b;
  const long long z = c;
  if ((x + y <= z) | (x + z <= y) | (y + z <= x))
    return NO_TRIANGLE;
  if ((a != b) & (b != c) & (a != c))
    return SCALENE;
  if ((a == b) & (b == c))
    return EQUILATERAL;
  return ISOSCELES;
}

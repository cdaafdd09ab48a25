/* Each rung takes a little more search than the one below, and the last is never reached. */
#define RUNG(n)                                                                                              \
  if ((sum = sum * 31 + (unsigned char)text[n]) % 97 != n || !text[n])                                       \
    return n;
#define RUNGS(n) RUNG(n##0) RUNG(n##1) RUNG(n##2) RUNG(n##3) RUNG(n##4) RUNG(n##5) RUNG(n##6) RUNG(n##7)

int climb(const char *text) {
  unsigned sum = 1;
  RUNGS(0) RUNGS(01) RUNGS(02) RUNGS(03)
  return sum % 2 > 1 ? -2 : -1;
}

/* Prints a digest of what operators.c gives for every input. With an argument, it checks that instead. */
#include <stdio.h>
#include <stdlib.h>

int compare(signed char, unsigned char), compute(signed char, unsigned char), loop(signed char, unsigned char),
    fields(signed char, unsigned char), same(signed char, unsigned char);

int main(int count, char **words) {
  int (*functions[])(signed char, unsigned char) = {compare, compute, loop, fields, same};
  unsigned long digest = 0;
  for (int function = 0; function < 5; ++function)
    for (int both = 0; both < 1 << 16; ++both)
      digest = digest * 1000003 + functions[function](both >> 8, both);
  printf("%lu\n", digest);
  return count > 1 && strtoul(words[1], 0, 10) != digest;
}

// A condition inside a macro reads with the macro's arguments, however deep it lies.
// RUN: env ALLELE_DUMP=code %cc -c %s -o %t.o 2>&1 | FileCheck %s
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define REQUIRE(cond, status) if (!(cond)) return status
#define REQUIRE_BELOW(value, limit) REQUIRE(value < limit, 'v')

int check(const char *text, int size) {
  // CHECK-DAG: branch T line [[@LINE+1]] `text[0] == ','`
  if (UNLIKELY(text[0] == ','))
    return 1;
  // CHECK-DAG: branch T line [[@LINE+1]] `!(size < sizeof(long))`
  REQUIRE_BELOW(size, sizeof(long));
  return 0;
}

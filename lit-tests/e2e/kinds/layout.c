// No test depends on where its arrays lie. A cursor and its limit are of one array.
// RUN: rm -rf %t && allele gen %quick --executions 30000 --out %t %s | FileCheck %s --implicit-check-not=dropped
// CHECK: 0 faults
// RUN: cat %t/api/* > %t/all && not grep -E 'EXPECT.*(is_before|low_bits)\([^N]*\)' %t/all
// RUN: grep 'skip limit end-of cursor' %t/rules.txt && grep 'EXPECT_EQ(skip(.*, 1);' %t/all
// RUN: grep 'pool end end-of start' %t/rules.txt
#include <stdint.h>

int is_before(char *one, int *other) { return one && other && (uintptr_t)one < (uintptr_t)other ? 11 : 12; }
int low_bits(char *text) { return (int)(uintptr_t)text < 0 ? 21 : 22; }

struct pool { char *end; int spare; char *start; };
int room(const struct pool *pool) { return pool ? (int)(pool->end - pool->start) : 0; }

int skip(const char **cursor, const char *limit) {
  if (!cursor || *cursor == limit || **cursor != ' ')
    return 0;
  return ++*cursor == limit;
}

/* The linker's --wrap sends the subject's allocations here. Those of shared libraries do not count.
 */
#include "environment.h"

#include <errno.h>
#include <stdlib.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

static unsigned countdown;

static int fails_now(void) {
  if (countdown == 0 || --countdown != 0)
    return 0;
  errno = ENOMEM;
  return 1;
}

void allele_fail_allocation(unsigned nth) {
  countdown = nth;
}

void *__wrap_malloc(size_t size) {
  return fails_now() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
  return fails_now() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
  return fails_now() ? NULL : __real_realloc(block, size);
}

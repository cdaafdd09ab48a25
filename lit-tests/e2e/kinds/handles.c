// A handle is never invented, even as a `void *`. A struct goes to the initialiser that suits its use, and only an
// internal test sets what the code keeps in it.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t
// RUN: %t.gen %quick --executions 30000 --seed 2 --api-only --out %t | FileCheck %s --check-prefix=SUM
// RUN: cat %t/api/* | FileCheck %s --implicit-check-not='unsigned char' --implicit-check-not='.phase = '
// RUN: FileCheck %s --check-prefix=MISUSE < %t/misuses.md
// SUM: branches 7/8 {{.*}} faults 0
// CHECK: = session_open();
// MISUSE: by the call that goes with its use
#include <stdlib.h>

typedef void *session;

session session_open(void) { return calloc(1, sizeof(int)); }
int session_step(session s) { return ++*(int *)s == 2 ? 1 : 0; }
void session_close(session s) { free(s); }

struct coder {
  int phase;
  const int *table;
};

void packer_init(struct coder *coder) {
  static const int table[1] = {1};
  coder->phase = 1;
  coder->table = table;
}
void unpacker_init(struct coder *coder) {
  static const int table[4] = {1, 2, 3, 4};
  coder->phase = 2;
  coder->table = table;
}
int unpacker_run(struct coder *coder) {
  if (coder->phase == 0 || coder->phase == 77)
    return -1;
  const int *last = coder->table + 3;
  return *last > coder->phase++ ? 1 : 0;
}

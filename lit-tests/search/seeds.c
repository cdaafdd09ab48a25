// No search inverts a hash, but a sample from the user gets behind it.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.*.out %t.seeds && mkdir %t.seeds
// RUN: %t.gen %quick --executions 5000 --out %t.without.out | FileCheck %s --check-prefix=WITHOUT
// RUN: printf 'open sesame' > %t.seeds/phrase
// RUN: %t.gen %quick --executions 5000 --seeds %t.seeds --out %t.with.out | FileCheck %s
// WITHOUT: branches 3/4
// CHECK: branches 4/4
int unlocks(const char *phrase) {
  unsigned long long hash = 0xcbf29ce484222325;
  for (; *phrase; phrase++)
    hash = (hash ^ (unsigned char)*phrase) * 0x100000001b3;
  if (hash == 0x973571b0f8a8c691)
    return 1;
  return 0;
}

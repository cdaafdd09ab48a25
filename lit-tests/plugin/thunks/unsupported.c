// What cannot be called is skipped with a reason, and the build goes on.
// RUN: %cc -c -o %t.o %s 2>&1 | FileCheck %s
#include <nmmintrin.h>

// CHECK: Function fine
int fine(void) { return 0; }

// CHECK: skipped rotate at unsupported.c:[[@LINE+1]]: parameter 1 has a type that a test cannot build: _Complex double
double rotate(_Complex double z) { return __real__ z; }

// CHECK: skipped borrowed {{.*}} does not hold its external definition
inline int borrowed(void) { return 1; }

// Only the code generator would reject these.
// CHECK: skipped wide {{.*}} processor features
// CHECK: skipped calls_wide {{.*}} processor features
// CHECK: skipped interrupt {{.*}} constant arguments
static inline int wide(int x) { return _mm_crc32_u32(0, x); }
static inline int calls_wide(void) { return wide(1); }
static inline void interrupt(int number) { __asm__("int %0" : : "i"(number)); }

// Where the subject's globals go, and what its calls refer to.
// RUN: %cxx -O2 -c %s -o %t.o
// RUN: llvm-objdump -t %t.o | FileCheck %s --implicit-check-not=" __asan" --implicit-check-not=__llvm_ \
// RUN:   --implicit-check-not=" main" --implicit-check-not=" malloc" --implicit-check-not=" memcmp"
// RUN: llvm-readelf -S %t.o | FileCheck %s --check-prefix=SECTIONS --implicit-check-not=init_array \
// RUN:   --implicit-check-not=fini_array --implicit-check-not=__llvm_cov --implicit-check-not=__llvm_prf
// SECTIONS: allele_zero NOBITS

#include <cstdlib>
#include <cstring>

// CHECK-DAG: allele_data {{.*}} started
int started = 1;
// CHECK-DAG: allele_zero {{.*}} buffer
char buffer[100000];
// CHECK-DAG: .rodata {{.*}} fixed
extern const int fixed = 2;
// CHECK-DAG: .tbss {{.*}} perThread
// CHECK-DAG: __allele_address.perThread
thread_local int perThread;

// CHECK-DAG: allele_zero {{.*}} _ZGVZ4oncevE5value
inline int once() {
  static int value = std::rand();
  return value;
}

__attribute__((constructor)) static void begin() {
  started = once();
}
__attribute__((destructor)) static void end() {
  started = 0;
}

struct Pooled {
  // CHECK-DAG: *UND* {{.*}} __allele_destroyed
  ~Pooled() { started = 2; }
};

// None of these allocations may be optimised away.
// CHECK-DAG: *UND* {{.*}} __allele_malloc
// CHECK-DAG: *UND* {{.*}} _Znwm
// CHECK-DAG: *UND* {{.*}} __allele_memcmp
// CHECK-DAG: *UND* {{.*}} __allele_asan_register_globals
// CHECK-DAG: .text {{.*}} __allele_main.{{[0-9A-F]+}}
int main(int, char **arguments) {
  std::free(std::malloc(4));
  delete new Pooled;
  return std::memcmp(arguments[0], buffer, 4) == 0;
}

// Two units share an inline function's counters and an inline variable, under both linkers and with LTO.
// RUN: %recorder
// DEFINE: %{flags} = -ffunction-sections -fdata-sections
// DEFINE: %{linker} = -fuse-ld=bfd
// DEFINE: %{check} = %cxx -O2 %{flags} -c %s -DFIRST -o %t.1.o && %cxx -O2 %{flags} -c %s -o %t.2.o && \
// DEFINE:   clang++ -O2 %{flags} %{linker} -Wl,--gc-sections %t.1.o %t.2.o %link -o %t && %t watch | FileCheck %s
// RUN: %{check}
// REDEFINE: %{linker} = -fuse-ld=lld
// RUN: %{check}
// REDEFINE: %{flags} = -flto=full
// RUN: %{check}
// REDEFINE: %{flags} = -flto=thin
// RUN: %{check}

// CHECK:      constructing
// CHECK-NEXT: signed 1 9
// CHECK-NEXT: driving
// CHECK-NEXT: signed 2 9
// CHECK-NEXT: signed 3 9
// Three calls, none true, three false.
// CHECK-NEXT: counters{{.*}} 3 0 3{{( |$)}}

inline int classify(int number) {
  return number > 9 ? 1 : 0;
}
inline int initial = classify(1);
void second();

#ifdef FIRST
extern "C" void drive() {
  initial = classify(2);
  second();
}
#else
void second() {
  initial = classify(3);
}
#endif

// A function that the unit calls and does not define gets a stub, unless it is the system's.
// RUN: %cc -c -o %t.o -I%S/Inputs -std=gnu89 -w %s 2>&1 | FileCheck %s --implicit-check-not="stub puts" --implicit-check-not="stub handle_open_"
// RUN: %cc -I%S/Inputs -std=gnu89 -w -S -emit-llvm -Xclang -disable-llvm-passes %s -o - | FileCheck %s --check-prefix=IR
#include "handle.h"
#include <stdio.h>

double scale(struct handle *);

int poll(struct handle *handle) {
  sensor_reset(handle);
  puts("");
  return sensor_read(1) * scale(handle) + undeclared();
}

// CHECK: Script script_stub_sensor_read {{.*}} (const int *results, size_t count counts=$0) -> void | in handle.h | symbol sensor_read
// CHECK: helper stub sensor_read
// CHECK: int sensor_read(int arg1) {
// CHECK: helper stub sensor_reset
// CHECK-NEXT: void sensor_reset(struct handle *arg1) {
// With no header to include, the stub cannot name the subject's types.
// CHECK: double scale(void *arg1) {
// CHECK: int undeclared(void) {

// All units follow one script.
// IR: @__allele_stub_sensor_read_left = weak
// IR: define internal i32 @__allele_stub.sensor_read(i32

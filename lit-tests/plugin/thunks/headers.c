// The unit records its flags and headers; a header's types have one key everywhere; its macros are API.
// RUN: cd %S && %cc -c -o %t.o -IInputs -DLEVEL=2 -std=c99 -fwrapv -O1 -Wall %s 2>&1 | FileCheck %s --implicit-check-not=handle_open_twice
// RUN: %cc -c -o %t.o -I%S/Inputs -DCOMPLETE %s 2>&1 | FileCheck %s --check-prefix=COMPLETE
#include "handle.h"

// CHECK: unit headers.c -I{{/.*}}/thunks/Inputs -DLEVEL=2 -std=c99 -fwrapv{{$}}
// CHECK: header handle.h c++
// CHECK: header version.h c++ from handle.h

// CHECK: type Object struct handle | key handle | size 0
// COMPLETE: type Struct struct handle | key handle | size 4 | in headers.c
#ifdef COMPLETE
struct handle {
  int mode;
};
#endif

// CHECK: Function handle_open_ {{.*}} | in handle.h headers.c | symbol handle_open_
// CHECK: Function handle_open `handle_open($0, $1)` (int mode, struct handle *handle) -> int | in handle.h | symbol handle_open_
int handle_open_(struct handle *handle, int mode, const char *version) { return handle && mode && version; }

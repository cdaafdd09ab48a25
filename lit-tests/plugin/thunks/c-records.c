// Structs are laid out for the runtime, and get setters only where a function may change them.
// RUN: %cc -c -o %t.o %s 2>&1 | FileCheck %s --implicit-check-not="(struct fixed &" --implicit-check-not="FieldSetter id" --implicit-check-not="FieldSetter size"
#include <stdbool.h>

// CHECK:      type Struct packet | key packet{{[{].*}}c-records.c} | size 40
// CHECK-NEXT:   bool urgent : 1 at bit 0
// CHECK-NEXT:   int trim : 4 at bit 3
// CHECK-NEXT:   unsigned int mode at bit 32
// CHECK-NEXT:   float speed at bit 64
// CHECK-NEXT:   unsigned char raw[4] at bit 64
// CHECK-NEXT:   const int id at bit 96
// CHECK-NEXT:   char *data at bit 128
// CHECK-NEXT:   unsigned int size at bit 192
// CHECK-NEXT:   packet *next at bit 256
// CHECK-NEXT:   int tail[] at bit 320
// CHECK:      type Enum unsigned int
// CHECK-NEXT:   SLOW = 0
// CHECK-NEXT:   FAST = 7
typedef struct packet {
  bool urgent : 1;
  unsigned : 2;
  int trim : 4;
  enum { SLOW, FAST = 7 } mode;
  union {
    float speed;
    unsigned char raw[4];
  };
  const int id;
  char *data;
  unsigned size;
  struct packet *next;
  int tail[];
} packet;

struct fixed {
  int value;
};

void route(packet *p, const struct fixed *limit) {}

// CHECK-DAG: Accessor next `$0.next` (const packet &) -> packet *
// CHECK-DAG: FieldSetter trim `$0.trim = $1` (packet &, int trim)
// CHECK-DAG: FieldSetter data `$0.data = $1; $0.size = $2` (packet &, char *data, unsigned int size counts=$1)

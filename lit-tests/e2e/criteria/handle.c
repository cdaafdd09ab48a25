// The state of a C handle, in an enum and a bit-field. The drawing has a guard and an action.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: allele gen %quick --executions 30000 --criteria state --machine %S/Inputs/valve.dot %s | FileCheck %s
// CHECK: 2 faults
// CHECK-NEXT: state 83% (5/6)
// CHECK-DAG: extra-transition: valve_open takes valve from SHUT sealed to OPEN sealed, which
// CHECK-DAG: missing-transition: the drawing says that valve_shut takes valve from SHUT sealed to SHUT,
// CHECK-NOT: dropped
#include <stdlib.h>

enum position { SHUT, OPEN };
struct valve {
  unsigned turns : 3;
  unsigned sealed : 1;
  enum position position;
};

struct valve *valve_new(void) { return calloc(1, sizeof(struct valve)); }
void valve_free(struct valve *valve) { free(valve); }
void valve_open(struct valve *valve) { valve->position = OPEN; }
void valve_shut(struct valve *valve) {
  if (!valve->sealed)
    valve->position = SHUT;
}
void valve_seal(struct valve *valve, int code) {
  if (code == 4711 && valve->position == SHUT)
    valve->sealed = 1;
}

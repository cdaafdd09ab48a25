// The branches behind a checksum need a payload and its sum changed together.
// RUN: %cc -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --executions 100000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --executions 100000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 12/12 {{.*}} faults 0
#include <stddef.h>

int accept_packet(const unsigned char *packet, size_t size) {
  if (size != 6)
    return -1;
  unsigned sum = 0;
  for (size_t i = 0; i < 4; i++)
    sum = (sum * 33 + packet[i]) & 0xFFFF;
  if (sum != (unsigned)(packet[4] | packet[5] << 8))
    return -2;
  if (packet[0] == 0xC7 && packet[1] == 0x19)
    return packet[2] > 200 ? 2 : 1;
  return 0;
}

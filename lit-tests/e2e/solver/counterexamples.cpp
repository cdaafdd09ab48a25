// No distance leads through a hash. The solver starts from the closest test, and solves for its numbers.
// RUN: %cxx -O2 %s %runtime -o %t.gen
// RUN: %t.gen %quick --executions 1500000 --seed 2 --no-solver --out %t.suite
// RUN: %python %S/Inputs/verdicts.py %t.suite/report.json | FileCheck %s --check-prefix WITHOUT
// RUN: %t.gen %quick --executions 1500000 --seed 2 --out %t.suite
// RUN: %python %S/Inputs/verdicts.py %t.suite/report.json | FileCheck %s
// RUN: %t.gen %quick --executions 1500000 --seed 2 --out %t.again
// RUN: diff %t.suite/corpus.json %t.again/corpus.json
// WITHOUT: 6 of 10 covered
// CHECK: 10 of 10 covered
// CHECK: the solver reached 4
#include <cstdint>

static std::uint32_t mix(std::uint32_t value) {
  value ^= value >> 13;
  value ^= value << 7;
  value = (value << 19 | value >> 13) + 0x9e3779b9;
  value ^= value >> 11;
  return value ^ value << 17;
}

int ofArgument(std::uint32_t key) { return mix(key) == 0x1badcafe ? 1 : 0; }

struct Packet {
  std::uint16_t kind;
  std::uint32_t words[2];
};
int ofFields(const Packet &packet) { return mix(mix(packet.kind) + packet.words[1]) == 0x600dd00d ? 1 : 0; }

int ofBytes(const unsigned char bytes[4]) {
  std::uint32_t word = 0;
  for (int index = 0; index < 4; ++index)
    word = word << 8 | bytes[index];
  return mix(word) == 0xfeedf00d ? 1 : 0;
}

class Lock {
public:
  void turn(std::uint32_t by) { dial_ = mix(dial_ + by); }
  int open() const { return dial_ == 0x0ddba115 ? 1 : 0; }

private:
  std::uint32_t dial_ = 0;
};

// Exceptions, virtual calls and instantiations.
// RUN: %cxx -O2 %s %runtime -o %t.gen
// RUN: %t.gen %quick --no-search --out %t.suite
// RUN: %python %S/Inputs/verdicts.py %t.suite/report.json | FileCheck %s --implicit-check-not='`'

template <class Number>
int isNegative(Number value) {
  if (value < 0) // one instantiation takes it
    return 1;
  return value < 0 ? 2 : 0; // CHECK: [[@LINE]]: `value < 0` True: {{.*}}, in each of the 2 copies
}
int signs(int first, unsigned second) { return isNegative(first) + isNegative(second); }

struct Counter {
  int count = 0;
  virtual void tick() { count = 1; }
  void set(int value) {
    count = value;
    if (value == 7)
      throw value;
    count = 0;
  }
};

int afterThrow(Counter &counter, int value) {
  try {
    counter.set(value);
  } catch (int) {
    return counter.count == 7 ? 1 : 2;
  }
  return counter.count != 0 ? 3 : 4; // CHECK: [[@LINE]]: `counter.count != 0` True
}

int afterOverride(Counter &counter) {
  counter.tick();
  return counter.count != 1 ? 1 : 2;
}

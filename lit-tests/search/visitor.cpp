// An interface whose methods have defaults gets a scripted subclass, as an abstract class does.
// RUN: %cxx -O2 %s %runtime -o %t.gen && rm -rf %t
// RUN: %t.gen %quick --criteria branch --executions 20000 --out %t | FileCheck %s
// CHECK: branches 4/4
struct Visitor {
  virtual ~Visitor() = default;
  virtual bool enter(int) { return true; }
  virtual bool leave(int) { return true; }
};

int walk(Visitor &visitor) {
  if (!visitor.enter(1))
    return 0;
  return visitor.leave(1) ? 2 : 1;
}

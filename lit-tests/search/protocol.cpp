// Private state is reached only by calls in the right order, through an accessor.
// RUN: %cxx -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --executions 100000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --executions 100000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 12/12 {{.*}} faults 0
class Lock {
public:
  void turn(int to) { progress_ = to == kCode[progress_ % 3] ? progress_ + 1 : 0; }
  bool isOpen() const { return progress_ == 3; }

private:
  static constexpr int kCode[3] = {17, 940, 52};
  unsigned progress_ = 0;
};

class Safe {
public:
  Lock &lock() { return lock_; }
  int open() {
    if (isDisabled_)
      return -2;
    if (lock_.isOpen())
      return ++openings_ == 2 ? 2 : 1;
    if (++failures_ > 3)
      isDisabled_ = true;
    return failures_ == 1 ? 0 : -1;
  }

private:
  Lock lock_;
  unsigned failures_ = 0, openings_ = 0;
  bool isDisabled_ = false;
};

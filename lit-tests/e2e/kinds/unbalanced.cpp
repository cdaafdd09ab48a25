// Closing more than was opened, or counting down from the bottom of a type, is the caller's doing.
// RUN: %cxx -O2 %s %runtime -o %t.gen && rm -rf %t
// RUN: %t.gen %quick --executions 50000 --out %t | FileCheck %s --check-prefix=SUM
// RUN: FileCheck %s < %t/misuses.md
// SUM: faults 0
// CHECK: there must be something to take, or to end
#include <vector>

class Outline {
public:
  explicit Outline(int depth) : depth_(depth > 0 ? 0 : depth) {}
  void openSection() { sections_.push_back(depth_); }
  void closeSection() {
    if (depth_ != 5)
      sections_.pop_back();
    --depth_;
  }

private:
  int depth_;
  std::vector<int> sections_;
};

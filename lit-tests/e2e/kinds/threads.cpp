// A test that starts threads runs in a fork. One that hangs inside the C++ library costs only itself.
// RUN: rm -rf %t && allele gen %quick --executions 1500 --out %t %s | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: cat %t/api/* | FileCheck %s --implicit-check-not='last(true'
// SUM: 0 faults
// CHECK: RUN_ISOLATED();
// CHECK-NEXT: doubled(41);
#include <set>
#include <thread>

int doubled(int value) {
  int result = 0;
  std::thread([&] { result = value == 41 ? 82 : 0; }).join();
  return result;
}

bool last(bool goesRound) {
  std::_Rb_tree_node_base node{};
  node._M_left = node._M_right = &node;
  return goesRound && std::_Rb_tree_increment(&node) == &node;
}

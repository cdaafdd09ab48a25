// RUN: allele rank --graph %t.json %s | FileCheck %s
// CHECK: rank score variable declared at
// CHECK-DAG: {{[12] [0-9.]+}} Door::isOpen_ {{.*}}rank.cpp:[[#@LINE+21]]
// CHECK-DAG: {{[12] [0-9.]+}} openings {{.*}}rank.cpp:[[#@LINE+10]]
// CHECK: [[#]] nodes, [[#]] edges; loss {{[0-9.]+}} -> {{[0-9.]+}} in 200 epochs
//
// RUN: allele rank --top 1 %s | count 3
//
// The ranker repeats itself byte for byte, and refuses what is not a graph.
// RUN: %lib/allele-rank %t.json --seed 5 > %t.first
// RUN: %lib/allele-rank %t.json --seed 5 | diff - %t.first
// RUN: not %lib/allele-rank %s 2>&1 | grep "error: not a dependency graph"

int openings;

class Door {
public:
  void open() {
    openings += isOpen_ ? 0 : 1;
    isOpen_ = true;
  }

private:
  bool isOpen_ = false;
};

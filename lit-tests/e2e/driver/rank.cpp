// RUN: allele rank --graph %t.json --dot %t.dot %s | FileCheck %s
// CHECK: rank share variable declared at set by
// CHECK-DAG: Door::isOpen_ {{.*}}rank.cpp:[[#@LINE+38]] Door::open
// CHECK-DAG: Door::code_ {{.*}}rank.cpp:[[#@LINE+38]] Door::setCode(code)
// CHECK: [[#]] nodes, [[#]] edges; loss {{[0-9.]+}} -> {{[0-9.]+}} in 60 epochs
// RUN: grep 'label="Door::isOpen_"' %t.dot
//
// For one line, and with the drawing of one variable's neighbourhood.
// RUN: allele rank --top 1 --ranking pagerank --around code_ --svg %t.svg %s:37 | FileCheck %s --check-prefix=LINE
// LINE:      rank
// LINE-NEXT: 1 {{.*}} Door::code_
// LINE-NEXT: nodes
// RUN: FileCheck %s --check-prefix=DRAWN --implicit-check-not=isOpen_ < %t.svg
// DRAWN: 37: code_ &lt; 1000
//
// RUN: not allele rank %s:2 2>&1 | grep "error: no condition starts at .*rank.cpp:2"
// RUN: not allele rank --around hinge %s 2>&1 | grep "error: --around: the code has no variable 'hinge'"
//
// The ranker repeats itself byte for byte, and refuses what is not a graph.
// RUN: %lib/allele-rank %t.json --seed 5 > %t.first
// RUN: %lib/allele-rank %t.json --seed 5 | diff - %t.first
// RUN: not %lib/allele-rank %s 2>&1 | grep "error: not a dependency graph"

int openings;

class Door {
public:
  void open() {
    if (!isOpen_)
      ++openings;
    isOpen_ = true;
  }

  void setCode(int code) { code_ = code; }

  int strength() const {
    return code_ < 1000 ? 1 : 2;
  }

private:
  bool isOpen_ = false;
  int code_ = 0;
};

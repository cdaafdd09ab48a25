// A transition is a call that takes an object from one state to another.
// RUN: %generate state
// RUN: %goals state | FileCheck %s
// RUN: %replay | FileCheck %s --check-prefix REPLAY
#include "trace.h"
#ifndef UNLOCKED
#define UNLOCKED Phase::Shut
#endif

class Door {
public:
  void open() { CALL
    if (phase_ == Phase::Shut) { MARK("shut") phase_ = Phase::Open; }
  }
  void push(int force) { CALL
    switch (phase_) {
    case Phase::Open: MARK("open") phase_ = Phase::Shut; break;
    case Phase::Shut: if (force > 9000 && force < 9003) { MARK("shut") phase_ = Phase::Broken; throw force; }
    default: break;
    }
  }
  // A state that lasts only inside a call is none of the machine's.
  void lock() { CALL
    if (phase_ != Phase::Shut) goto out;
    MARK("shut")
    for (int turn = 0; turn < 2; ++turn)
      phase_ = turn == 0 ? Phase::Gone : Phase::Locked;
  out:;
  }
  void unlock(int key) { CALL
    if (phase_ == Phase::Locked && key == 1717) { MARK("locked") phase_ = UNLOCKED; }
  }

private:
  enum class Phase { Shut, Open, Locked, Broken, Gone };
  Phase phase_ = Phase::Shut;
};

// CHECK: state {"total": 6, "covered": 6}
// CHECK-DAG: a new Door is Shut
// CHECK-DAG: lock takes Door from Shut to Locked
// CHECK-DAG: open takes Door from Shut to Open
// CHECK-DAG: push takes Door from Open to Shut
// CHECK-DAG: push takes Door from Shut to Broken
// CHECK-DAG: unlock takes Door from Locked to Shut

// REPLAY: lock {{.*}} shut .
// REPLAY: open {{.*}} shut .
// REPLAY: push {{.*}} open shut .
// REPLAY: unlock {{.*}} locked .

// A second run leaves the tests as they are.
// RUN: cp allele-tests/api/state_test.cpp first.cpp && ./gen %resuming --executions 2000 --criteria state
// RUN: diff first.cpp allele-tests/api/state_test.cpp

// The code conforms to the machine that was drawn of it.
// RUN: cp allele-tests/machines/Door.dot door.dot
// RUN: ./gen %quick --executions 60000 --criteria state --machine door.dot | grep 'faults 0'

// With one transition broken, that one is missing and another is extra. Verification runs both reproducers.
// RUN: allele gen %quick --executions 60000 --criteria state --machine door.dot --out broken %s \
// RUN:   -- -I %S/Inputs -DUNLOCKED=Phase::Open | FileCheck %s --check-prefix BROKEN
// BROKEN: 2 faults
// BROKEN-DAG: extra-transition: unlock takes Door from Locked to Open, which the drawing does not allow
// BROKEN-DAG: missing-transition: the drawing says that unlock takes Door from Locked to Shut
// RUN: cat broken/faults/extra* | FileCheck %s --check-prefix SHORTEST
// SHORTEST: Door door
// SHORTEST-NEXT: door.lock();
// SHORTEST-NEXT: door.unlock(1717);
// SHORTEST-NEXT: if (

// RUN: %python %S/../report/Inputs/browse.py broken/report/index.html %t/browser goals machines | FileCheck %s --check-prefix PAGE
// PAGE: Door::unlock 50% 1/2
// PAGE-DAG: Locked unlock Shut no test
// PAGE-DAG: Locked unlock Open not intended

// RUN: echo 'digraph Door { Shut -> Ajar [label=open] }' > bad.dot
// RUN: not ./gen --machine bad.dot 2>&1 | grep 'bad.dot: "Ajar" is no state of Door'
// RUN: echo 'digraph Door { Shut -> Open [label=kick] }' > bad.dot
// RUN: not ./gen --machine bad.dot 2>&1 | grep 'bad.dot: tests can call no kick on a Door'
// RUN: echo 'digraph Door { Shut -> ' > bad.dot
// RUN: not ./gen --machine bad.dot 2>&1 | grep 'bad.dot is not one digraph.*syntax error'

// A pool hides from the heap's checks that an object has died. Its destructor shows it, and no test uses it again.
// RUN: %cxx -O2 %s %runtime -o %t.gen && rm -rf %t
// RUN: %t.gen %quick --executions 30000 --api-only --out %t | FileCheck %s
// RUN: grep -A1 '"condition": "isDead_"' %t/report.json | grep '"outcome": true'
// CHECK: branches 5/6 {{.*}} faults 0
#include <new>

class Node {
public:
  int value() const { return isDead_ ? -1 : 1; }

private:
  friend class Document;
  Node() = default;
  ~Node() { isDead_ = true; }
  volatile bool isDead_ = false;
};

class Document {
public:
  Document() = default;
  Document(const Document &) = delete;
  Node *root() { return root_ ? root_ : root_ = new (pool_) Node; }
  void clear() {
    if (root_)
      root_->~Node();
    root_ = nullptr;
  }

private:
  alignas(Node) char pool_[sizeof(Node)];
  Node *root_ = nullptr;
};

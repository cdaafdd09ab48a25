// The dependency graph has the subject's own classes, methods, fields and globals.
// RUN: %listing %cxx -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not="std::" \
// RUN:   --implicit-check-not="Printer::isReady writes" --implicit-check-not="Printer::jam reads Printer::open_"

#include <memory>
#include <vector>

int printed;
const int kLimit = 3;

struct Tray {
  Tray();
  virtual int sheets() const;
};

class Printer {
public:
  void jam();
  bool isReady() const;
  void queue(int job);

private:
  // CHECK-DAG: field Printer::open_ line [[#@LINE+1]]
  unsigned open_ : 1, jammed_ : 1;
  union {
    int pages_;
    float ink_;
  };
  std::vector<int> jobs_;
  std::unique_ptr<Tray> tray_;
  // CHECK-DAG: edge Printer has-field Printer::spare_
  int spare_;
};

// CHECK-DAG: edge Printer has-method Printer::jam
// CHECK-DAG: edge Printer::jam writes Printer::jammed_
// CHECK-DAG: edge Printer::jam reads Printer::pages_
// CHECK-DAG: edge Printer::jam writes printed
void Printer::jam() {
  jammed_ = 1;
  printed += pages_;
}

// CHECK-DAG: edge Printer::isReady reads Printer::open_
// CHECK-DAG: edge Printer::isReady reads Printer::jobs_
// CHECK-DAG: edge Printer::isReady calls Tray::sheets
bool Printer::isReady() const {
  return !open_ && jobs_.size() < kLimit && tray_->sheets() > 0;
}

// CHECK-DAG: edge Printer::queue writes Printer::jobs_
// CHECK-DAG: edge Printer::queue calls Printer::isReady
// CHECK-DAG: edge Printer::queue calls Tray::Tray
void Printer::queue(int job) {
  if (isReady())
    jobs_.push_back(job);
  tray_ = std::make_unique<Tray>();
}

// A field is copied from a map under a key, in another call than the one that tests it.
// RUN: %cxx -O2 %s %runtime -o %t.gen && rm -rf %t.1 %t.2
// RUN: %t.gen %quick --criteria branch --executions 20000 --seed 1 --out %t.1 | FileCheck %s
// RUN: %t.gen %quick --criteria branch --executions 20000 --seed 2 --out %t.2 | FileCheck %s
// CHECK: branches 4/4
#include <map>
#include <string>

class Options {
public:
  void set(const std::string &key, int value) { values_[key] = value; }
  int get(const std::string &key) { return values_[key]; }

private:
  std::map<std::string, int> values_;
};

class Printer {
public:
  explicit Printer(Options &options)
      : copies_(options.get("copies")), margin_(options.get("leftMargin")), tray_(options.get("paperTray")) {}
  int print() const {
    if (margin_ != 72)
      return copies_;
    return tray_ == 3 ? -1 : -2;
  }

private:
  int copies_, margin_, tray_;
};

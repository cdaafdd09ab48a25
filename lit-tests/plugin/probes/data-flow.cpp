// The graph follows values from parameters, through fields, locals and results, to conditions.
// RUN: %listing %cxx -O2 -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not="Oven::label_ flows" \
// RUN:   --implicit-check-not="Oven::heat(spare) flows" --implicit-check-not="(this) flows" \
// RUN:   --implicit-check-not="word no such key"

#include <string>

struct Part {
  virtual bool isWorn(int hours) const = 0;
};

// CHECK-DAG: edge Fan inherits Part
// CHECK-DAG: edge Part::isWorn calls Fan::isWorn
// CHECK-DAG: edge Part::isWorn(hours) flows Fan::isWorn(hours)
// CHECK-DAG: edge Fan::isWorn() flows Part::isWorn()
struct Fan : Part {
  bool isWorn(int hours) const override;
  int speed1 = 0;
  int speed = 0;
};

// A field's name may end as LLVM's numbering of another's does.
// CHECK-DAG: edge Fan::speed1 flows speed1 > hours
// CHECK-DAG: edge Fan::speed flows speed == 3
bool Fan::isWorn(int hours) const {
  return speed1 > hours || speed == 3;
}

int setting(const char *key);
void complain(const char *message);
int mode;

class Oven {
public:
  void heat(int degrees, int spare);
  void configure();
  int bake(const Part &part) const;

private:
  bool isHot() const { return degrees_ > 200; }

  int degrees_ = 0;
  int timer_ = 0;
  bool isOpen_ = false;
  std::string label_;
  // CHECK-DAG: edge Oven::fan_ contains Fan
  Fan *fan_ = nullptr;
};

// CHECK-DAG: edge Oven::heat declares Oven::heat(degrees)
// CHECK-DAG: edge Oven::heat(degrees) flows Oven::degrees_
// CHECK-DAG: edge mode flows mode == 2
// CHECK-DAG: edge mode == 2 controls Oven::isOpen_
void Oven::heat(int degrees, int spare) {
  const int doubled = 2 * degrees;
  degrees_ = doubled;
  if (mode == 2)
    isOpen_ = true;
}

// CHECK-DAG: edge minutes flows Oven::timer_
void Oven::configure() {
  timer_ = setting("minutes");
  complain("no such key");
}

// CHECK-DAG: edge Oven::degrees_ flows Oven::isHot()
// CHECK-DAG: edge Oven::isHot() flows isHot()
// CHECK-DAG: edge isHot() controls part.isWorn(timer_)
// CHECK-DAG: edge Oven::timer_ flows Part::isWorn(hours)
// CHECK-DAG: edge Part::isWorn() flows part.isWorn(timer_)
int Oven::bake(const Part &part) const {
  if (isHot())
    if (part.isWorn(timer_))
      return 1;
  return 0;
}

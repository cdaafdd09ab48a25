// Public members get callables, spelled as a person would; the rest is left alone.
// RUN: %cxx -c -o %t.o -std=c++17 %s 2>&1 | FileCheck %s --implicit-check-not=secret --implicit-check-not=skipped --implicit-check-not="Constructor geo::Shape"

namespace geo {
struct Tagged {
  long tag = 0;
};

struct Shape {
  virtual ~Shape() = default;
  // CHECK-DAG: Method geo::Shape::area `$0.area()` (const geo::Shape &) -> double | in classes.cpp{{$}}
  virtual double area() const = 0;
};

// CHECK-DAG: base geo::Tagged at byte 8
class Box : public Shape, public Tagged {
public:
  // CHECK-DAG: Constructor geo::Box::Box `$0, $1` (int side, bool open default=1) -> geo::Box | in classes.cpp | symbol _ZN3geo3BoxC2Eib
  explicit Box(int side, bool open = true) : side_(side + open) {}
  // CHECK-DAG: Constructor geo::Box::Box `$0` (const geo::Box &)
  double area() const override { return secret(); }

  // CHECK-DAG: `$0.side()` (geo::Box &) -> int & | exact
  // CHECK-DAG: `std::as_const($0).side()` (const geo::Box &) -> int | exact
  int &side() { return side_; }
  int side() const { return side_; }
  // CHECK-DAG: `std::move($0).take(std::move($1))` (geo::Box &&, geo::Box &&other)
  int take(Box &&other) && { return other.side_; }
  // CHECK-DAG: `++$0`
  // CHECK-DAG: `$0++` (geo::Box &) -> geo::Box
  Box &operator++() { return *this; }
  Box operator++(int) { return *this; }
  // CHECK-DAG: `$0($1, $2)`
  int operator()(int x, int y) const { return x * y; }
  // CHECK-DAG: `static_cast<bool>($0)`
  explicit operator bool() const { return side_ != 0; }
  // CHECK-DAG: Function geo::operator< `$0 < $1`
  friend bool operator<(const Box &a, const Box &b) { return a.side_ < b.side_; }
  // CHECK-DAG: Function geo::swap `swap($0, $1)`
  friend void swap(Box &, Box &) {}
  // CHECK-DAG: Function geo::Box::make `geo::Box::make()` () -> geo::Box *
  // CHECK-DAG: Deleter delete `delete $0` (geo::Box *)
  static Box *make() { return new Box(1); }
  // CHECK-DAG: Method geo::Box::pick `$0.pick($1)` (geo::Box &, int index)
  void pick(int index, int Box::*member = nullptr) {}

private:
  int secret() const { return side_; }
  int side_;
};

// CHECK-DAG: Constructor geo::Crate::Crate `$0, $1` (int side, bool open default=1) -> geo::Crate
struct Crate : Box {
  using Box::Box;
};

// CHECK-DAG: Accessor Tagged `static_cast<geo::Tagged &>($0)` (geo::Shared &) -> geo::Tagged &
struct Shared : virtual Tagged {};
// CHECK-DAG: FieldSetter tag `$0.tag = $1` (geo::Tagged &, long tag)

namespace {
// CHECK-DAG: Function geo::local `geo::local()` () -> int | internal
int local() {
  struct Inner {
    int secret() { return 1; }
  };
  return Inner().secret();
}
} // namespace
} // namespace geo

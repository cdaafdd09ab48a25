// Each virtual or inherited method runs on each concrete class that has it, and each virtual call meets each class.
// RUN: %generate object
// RUN: %goals object | FileCheck %s
// RUN: %replay | FileCheck %s --check-prefix REPLAY
#include "trace.h"

struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const = 0;
  virtual int colour() const { MEETS(*this) return 0; }
  int id() const { MEETS(*this) return 1; }
};
struct Square : Shape {
  int sides() const override { MEETS(*this) return 4; }
};
struct Tile : Square {
  int colour() const override { MEETS(*this) return 2; }
};
struct Dot : Shape {
  int sides() const override { MEETS(*this) throw 0; }
};

int corners(const Shape &shape, int key) {
  switch (key) {
  case 4242: MEETS(shape) return shape.sides();
  default: return 0;
  }
}
int paint(const Square &square, unsigned char coats) {
  for (; coats > 250; --coats)
    if (coats == 252 && square.id() == 1) goto last;
  return 0;
last:
  MEETS(square) return square.colour();
}

// CHECK: object {"total": 14, "covered": 14}
// CHECK-NEXT: Dot::sides on a Dot
// CHECK-NEXT: Shape::colour on a Dot
// CHECK-NEXT: Shape::colour on a Square
// CHECK-NEXT: Shape::id on a Dot
// CHECK-NEXT: Shape::id on a Square
// CHECK-NEXT: Shape::id on a Tile
// CHECK-NEXT: Square::sides on a Square
// CHECK-NEXT: Square::sides on a Tile
// CHECK-NEXT: Tile::colour on a Tile
// CHECK-NEXT: corners covered the call of sides with a Dot
// CHECK-NEXT: corners covered the call of sides with a Square
// CHECK-NEXT: corners covered the call of sides with a Tile
// CHECK-NEXT: paint covered the call of colour with a Square
// CHECK-NEXT: paint covered the call of colour with a Tile
// CHECK-NEXT: end

// REPLAY: colour {{.*}} saw Dot Square Tile .
// REPLAY: corners {{.*}} saw Dot Square Tile .
// REPLAY: id {{.*}} saw Dot Square Tile .
// REPLAY: paint {{.*}} saw Square Tile .
// REPLAY: sides {{.*}} saw Dot Square Tile .

// Without the probes, the criterion is refused.
// RUN: env ALLELE_CRITERIA= %cxx -I %S/Inputs %s %runtime -o plain
// RUN: not ./plain --criteria object 2>&1 | FileCheck %s --check-prefix REFUSED
// REFUSED: object.cpp has no probes for --criteria object; compile it with that word in ALLELE_CRITERIA

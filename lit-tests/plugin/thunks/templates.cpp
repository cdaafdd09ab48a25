// Instantiations get callables. Members that do not compile for their arguments are skipped, quietly.
// RUN: env ALLELE_INSTANTIATE="Stack<double>;Unknown<int>" %cxx -c -o %t.o -I%S/Inputs %s 2>&1 | FileCheck %s --implicit-check-not=error --implicit-check-not="`$0.halved()` (const Stack<Point>"
#include "point.h"
#include "stack.h"

// No header shows both the template and its argument.
// CHECK-DAG: Method Stack::push `$0.push($1)` (Stack<Point> &, const Point &value) -> void | in templates.cpp
// CHECK-DAG: Method Stack::halved `$0.halved()` (const Stack<double> &) -> double | in stack.h
// CHECK-DAG: Function larger `larger<int>($0, $1)`
void use(Stack<Point> &stack) { stack.push({}); }

// The second fails only through the first, whose error is reported once.
// CHECK: skipped Stack::doubled at stack.h:6: a call to it does not compile: invalid operands
// CHECK: skipped Stack::halved at stack.h:7: a call to it does not compile

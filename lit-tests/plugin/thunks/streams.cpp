// A stream parameter gets a string stream, even if the unit does not include its header.
// RUN: %cxx -c -o %t.o -std=c++11 %s 2>&1 | FileCheck %s
#include <istream>

// CHECK: type Object std::istringstream
// CHECK-NEXT: base std::istream at byte 0
// CHECK: Maker istringstream `std::istringstream($0)` (const std::string &input)
// CHECK: Maker ostringstream `std::ostringstream()`
// CHECK: Accessor str `$0.str()` (const std::ostringstream &) -> std::string
void copy(std::istream &in, std::ostream &out) { out << in.rdbuf(); }

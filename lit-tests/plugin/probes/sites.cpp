// Which conditions get which site, and what seeds they leave.
// RUN: %listing %cxx -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not="function std::"

#include <cstring>
#include <string>

// CHECK-LABEL: function narrow
// CHECK:      site 0 signed width 1 equality
// CHECK-NEXT: site 1 signed width 2 line
// CHECK-NEXT: site 2 floating width 4 line
// CHECK:      seeds 120 -7 1.50000{{$}}
int narrow(char letter, unsigned short number, float real) {
  return letter == 'x' ? 1 : number > -7 ? 2 : real < 1.5 ? 3 : 4;
}

// CHECK-LABEL: function strings
// CHECK:      branch T {{.*}} `!std::strcmp(text, "GET")` site 0
// CHECK:      branch T {{.*}} `text == nullptr` after
// CHECK:      site 0 carried
// CHECK-NEXT: site 1 carried
// CHECK-NEXT: site 2 carried
// CHECK-NEXT: site 3 carried
// CHECK:      seeds {{.*}}"GET" "key" "PUT"{{$}}
int strings(const char *text, const std::string &name) {
  if (!std::strcmp(text, "GET") || std::strchr(text, ':') || name.find("key") != std::string::npos ||
      name == "PUT" || text == nullptr)
    return 1;
  return 0;
}

// CHECK-LABEL: function flags
// CHECK-NEXT: 0 entry
// CHECK-NEXT: 1 flag T line [[#@LINE+4]] site 0 after 0
// CHECK-NEXT: 2 flag F line [[#@LINE+3]] site 0 after 0
// CHECK-NEXT: site 0 unsigned width 8 line
void flags(bool &isValid, unsigned long size) {
  isValid &= size < 10;
}

// CHECK-LABEL: function tables
// CHECK: seeds 28 31 "jan" "feb"{{$}}
int tables(int month) {
  static const int days[] = {28, 31};
  static const char *const names[] = {"jan", "feb"};
  return days[month] | *names[month];
}

// CHECK-LABEL: function {{.*}}unused {{.*}} key _ZL6unusedi@{{.*}}sites.cpp
static inline int unused(int number) {
  return number;
}

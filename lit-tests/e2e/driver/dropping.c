// Verification compiles this file with the stock sanitizers and the search does not, so the two see different code.
//
// RUN: rm -rf %t && allele gen --executions 5000 --jobs 1 --out %t/suite %s | FileCheck %s --check-prefix=SUMMARY
// SUMMARY: 1 fault
// SUMMARY: dropping.c:[[#@LINE+30]]:
// SUMMARY-NEXT: dropped [[#]] results
//
// RUN: FileCheck %s --check-prefix=REPORT < %t/suite/report.json
// REPORT: "dropped": [
// REPORT: "reason": "fails an assertion"
// REPORT: "line": [[#@LINE+22]],
// REPORT-NEXT: "reason": "its reproducer trips no sanitizer"
//
// RUN: not grep -r "differs(" %t/suite/api
// RUN: ls %t/suite/faults | count 1
// RUN: grep faults/ %t/suite/README.md | count 2
//
// What is left still configures, and is still Allele's to replace.
// RUN: cmake -S %t/suite -B %t/build -GNinja
// RUN: echo "int other(void) { return 1; }" > %t/other.c
// RUN: allele gen --executions 100 --out %t/suite %t/other.c

#if !__has_feature(address_sanitizer)
#define SEARCHING 1
#else
#define SEARCHING 0
#endif

int differs(void) { return SEARCHING; }

int steady(int value) { return value == 3 ? 30 : 0; }

int healed(int divisor) { return SEARCHING ? 100 / divisor : 0; }

int divides(int divisor) { return 100 / divisor; }

// Static constructors run in the sandboxed worker, never in the supervisor. One that fails is named as the cause.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %cxx -O2 %s %runtime -o %t && %t %quick --executions 500 | FileCheck %s
// RUN: not ls started.txt
// RUN: %cxx -O2 -DFAILS %s %runtime -o %t && not %t %quick 2>&1 | FileCheck %s --check-prefix=FAILS
// CHECK: branches 2/2
// FAILS: error: the subject's static constructors do not finish: abort
#include <cstdio>
#include <cstdlib>
#include <string>

static const std::string word = [] {
#ifdef FAILS
  std::abort();
#endif
  std::fclose(std::fopen("started.txt", "w"));
  return "a word that is too long for the string itself";
}();

int matches(std::size_t size) { return size == word.size() ? 1 : 0; }

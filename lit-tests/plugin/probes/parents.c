// Control dependence sees through short circuits, scope cleanups and safety checks.
// RUN: %listing %cc -c %s -o %t.o 2>&1 | FileCheck %s

int work(int *);

// CHECK-LABEL: function nested
// CHECK-NEXT: 0 entry
// CHECK-NEXT: 1 branch T {{.*}} `a > 0` site 0 after 0 region
// CHECK-NEXT: 2 branch F {{.*}} `a > 0` site 0 after 0 region
// CHECK-NEXT: 3 branch T {{.*}} `b > 0` site 1 after 1 region
// CHECK-NEXT: 4 branch F
// CHECK-NEXT: 5 branch T {{.*}} `a + b == 9` site 2 after 3 region
// CHECK-NEXT: 6 branch F
// CHECK-NEXT: 7 branch T {{.*}} `a == -1` site 3 after 2,4 region
// CHECK-NEXT: 8 branch F
// CHECK-NEXT: 9 branch T {{.*}} `b == 3` site 4 after 0 region
// CHECK-NEXT: 10 branch F
// CHECK-NEXT: 11 vector F {{.*}} `F-` after 2
// CHECK-NEXT: 12 vector F {{.*}} `TF` after 4
// CHECK-NEXT: 13 vector T {{.*}} `TT` after 3
// CHECK:      decision 0 line [[#@LINE+2]] `a > 0` `b > 0`
int nested(int a, int b) {
  if (a > 0 && b > 0) {
    if (a + b == 9)
      work(&a);
  } else if (a == -1) {
    work(&b);
  }
  return b == 3 ? 1 : 0;
}

// CHECK-LABEL: function scoped
// CHECK: 1 branch T {{.*}} `case 5` value 5 site 0 after 0 region
// CHECK: 2 branch T {{.*}} `default` site 0 after 0 region
// CHECK: 5 branch T {{.*}} `work(&local)` site 1 after 1 region
// CHECK: 7 branch T {{.*}} `a < 0` site 2 after 2,6 region
int scoped(int a) {
  switch (a) {
  case 5: {
    int local = a;
    if (work(&local))
      return 1;
  }
  default:
    break;
  }
  return a < 0 ? 2 : 3;
}

// A decision with 2^10 ways through it keeps 256 of them.
// CHECK-LABEL: function wide
// CHECK-COUNT-256: {{ vector }}
// CHECK-NOT: {{ vector }}
#define EITHER(n) (a[n] || b[n])
int wide(const int *a, const int *b) {
  return EITHER(0) && EITHER(1) && EITHER(2) && EITHER(3) && EITHER(4) && EITHER(5) && EITHER(6) &&
         EITHER(7) && EITHER(8);
}

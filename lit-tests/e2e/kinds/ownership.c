// Tests release what they own, by the right call, and not what they have given away.
// RUN: rm -rf %t && allele gen %quick --executions 20000 --out %t %s  | FileCheck %s --check-prefix=SUM
// RUN: grep '"dropped": \[\]' %t/report.json
// RUN: cat %t/api/* | FileCheck %s
// RUN: FileCheck %s --check-prefix=RULES < %t/rules.txt
// SUM: branches 100%{{.*}} 0 faults
// CHECK-DAG: tree_free(
// CHECK-DAG: {{^ *}}free(
// RULES-DAG: tree handle
// RULES-DAG: tree_label released-by free
// RULES-DAG: tree_new released-by tree_free
#include <stdlib.h>
#include <string.h>

typedef struct tree {
  struct tree *child;
  int is_attached;
} tree;

tree *tree_new(void) { return calloc(1, sizeof(tree)); }

void tree_free(tree *t) {
  if (t->child)
    tree_free(t->child);
  free(t);
}

// Takes the child only if it succeeds.
int tree_attach(tree *parent, tree *child) {
  if (parent->child || child->is_attached || parent == child)
    return -1;
  child->is_attached = 1;
  parent->child = child;
  return 0;
}

char *tree_label(const tree *t) { return strdup(t->child ? "branch" : "leaf"); }

// A function pointer gets the subject's matching functions, and a callback that fits its shape.
// RUN: %cc -c -o %t.o %s 2>&1 | FileCheck %s --implicit-check-not="Maker other" --implicit-check-not=fake_source_read

typedef int (*filter)(int);
int odd(int value) { return value & 1; }
int other(long value) { return 0; }

struct source {
  void *(*allocate)(unsigned long);
  void *(*reallocate)(void *, unsigned long);
  void (*release)(void *);
  long (*read)(void *state, void *buffer, unsigned size);
};

void run(filter keep, const struct source *source, void (*done)()) {}

// CHECK: Maker odd `odd` () -> int (*)(int)
// CHECK: Script script_fake_filter `script_fake_filter($0, $1)` (const int *results, size_t count counts=$0) -> filter
// CHECK: Maker forward_source_allocate
// CHECK: Maker forward_source_reallocate
// CHECK: Maker forward_source_release
// CHECK: Maker fake_source_release
// CHECK: Script script_reading_source_read {{.*}} (const unsigned char *results,
// CHECK: Maker fake_run_done

// CHECK: return *fake_filter_results++;
// CHECK: return malloc(arg1);
// CHECK: return realloc(arg1, arg2);
// CHECK: free(arg1);
// CHECK: memcpy(arg2, reading_source_read_results, count);

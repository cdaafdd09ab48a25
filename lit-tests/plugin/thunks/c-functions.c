// Each kind of C function gets a callable, with what its declarations promise.
// RUN: %cc -c -o %t.o -std=gnu11 -Wno-deprecated-non-prototype %s 2>&1 | FileCheck %s --implicit-check-not=skipped --implicit-check-not="Function puts"
#include <stddef.h>
#include <stdio.h>
#include <time.h>

// CHECK: type Struct struct tm
// CHECK: type Object FILE

int named_earlier(size_t count, const char *);
// CHECK: Function named_earlier `named_earlier($0, $1)` (size_t count, const char *text) -> int | in c-functions.c | symbol named_earlier
int named_earlier(size_t count, const char *text) { return text[count]; }

// CHECK: Function hidden `hidden()` () -> int | internal
static int hidden(void) { return puts(""); }

// CHECK: Function old_style `old_style($0, $1)` (float x, char c) -> double | exact
double old_style(x, c)
float x;
char c;
{ return x + c; }

// CHECK: Function arrays {{.*}} (int n counts=$1, const int *sized array, short (*grid)[2] nonnull array min=3, char *must nonnull)
__attribute__((nonnull(4))) void arrays(int n, const int sized[n], short grid[static 3][2], char *must) {}

// CHECK: Function twice `(twice)($0)`
int twice(int x) { return 2 * x; }
#define twice(x) ((x) + (x))

// CHECK: Function stamp {{.*}} (const struct tm *when, FILE *out)
void stamp(const struct tm *when, FILE *out) {}

// CHECK: Main main `main($0, $1)` (int argc counts=$1, char **argv) -> int
int main(int argc, char **argv) { return hidden(); }

// A macro that comes later must not change what the thunks mean.
#define hidden 1
#define static
// CHECK: Environment allele_open_stream {{.*}} (const char *data, size_t size counts=$0) -> FILE *
// CHECK: Deleter free `free($0)` (void *) -> void

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "environment.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int next_descriptor = 100;

static void require(int condition, const char *what) {
  if (!condition) {
    perror(what);
    _Exit(EXIT_FAILURE);
  }
}

static int file_holding(const char *data, size_t size) {
  const int file = memfd_create("test-input", 0);
  require(file >= 0 && (size == 0 || pwrite(file, data, size, 0) == (ssize_t)size),
          "cannot store a test's input");
  return file;
}

void allele_set_stdin(const char *data, size_t size) {
  const int file = file_holding(data, size);
  if (file != STDIN_FILENO) {
    require(dup2(file, STDIN_FILENO) >= 0, "cannot replace standard input");
    close(file);
  }
  __fpurge(stdin);
  clearerr(stdin);
}

const char *allele_write_file(const char *name, const char *data, size_t size) {
  const int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file >= 0) {
    require(size == 0 || write(file, data, size) == (ssize_t)size, name);
    close(file);
  }
  return name;
}

FILE *allele_open_stream(const char *data, size_t size) {
  return fdopen(file_holding(data, size), "r+");
}

int allele_open_descriptor(const char *name) {
  const int file = open(name, O_RDWR | O_CREAT, 0666);
  if (file < 0)
    return -1;
  const int moved = fcntl(file, F_DUPFD, next_descriptor);
  next_descriptor = moved + 1;
  close(file);
  return moved;
}

void allele_enter_scratch_folder(void) {
  const char *parent = getenv("TMPDIR");
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/reproducer-XXXXXX",
           parent != NULL && *parent != '\0' ? parent : "/tmp");
  require(mkdtemp(path) != NULL && chdir(path) == 0, path);
  allele_set_stdin("", 0);
}

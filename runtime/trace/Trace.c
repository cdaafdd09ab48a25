// All that a traced test program links of Allele's. Without the variables of Protocol.h, it does nothing.
#include "runtime/trace/Protocol.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

// A build may name this object twice, or link it into a shared library too.
#define ALLELE_HOOK __attribute__((weak, visibility("default")))

static struct {
  char path[4096];
  int isTracing;
  uint64_t mutant;
  uint64_t mostSteps;
  uint64_t steps;
  pid_t run;
} state;

/// The file is opened anew each time, since a test may close any descriptor.
static void append(const char *path, struct iovec *parts, int count) {
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || writev(file, parts, count) < 0)
    abort();
  close(file);
}

static void record(enum AlleleRecord kind, uint64_t value) {
  uint64_t numbers[] = {kind, value};
  append(state.path, &(struct iovec){numbers, sizeof numbers}, 1);
}

static uint64_t numberIn(const char *variable) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : 0;
}

/// A run that has failed needs no search for leaks, which takes longer than most tests.
static void endIfFailed(int status, void *unused) {
  (void)unused;
  if (status != 0 && getpid() == state.run)
    _exit(status);
}

/// Returns only in the forks. Loading the program and starting its sanitizers are most of a short run.
static void serve(FILE *runs, char **arguments) {
  static char *line;
  size_t capacity = 0;
  unsetenv(ALLELE_RUNS_VARIABLE);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
  while (getline(&line, &capacity, runs) > 0) {
    char *rest = line;
    state.mutant = strtoull(rest, &rest, 10);
    state.mostSteps = strtoull(rest, &rest, 10);
    const unsigned seconds = strtoul(rest, &rest, 10);
    state.isTracing = strtoul(rest, &rest, 10) != 0;
    rest[strcspn(rest, "\n")] = '\0';
    const pid_t child = _Fork(); // ASan's handlers for fork() write to megabytes of locks
    if (child == 0) {
      state.run = getpid();
      on_exit(endIfFailed, NULL);
      close(fileno(runs)); // or exit() would move the offset that it shares
      arguments[1] = rest + 1;
      setenv(ALLELE_MUTANT_VARIABLE, line, 1); // for a death test that starts the program again
      alarm(seconds);
      return;
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      abort();
    record(AlleleRecordEnd, status);
  }
  _exit(0);
}

__attribute__((constructor(102))) static void start(int count, char **arguments) {
  const char *trace = getenv(ALLELE_TRACE_VARIABLE);
  state.isTracing = trace && snprintf(state.path, sizeof state.path, "%s", trace) > 0;
  state.mutant = numberIn(ALLELE_MUTANT_VARIABLE);
  state.mostSteps = numberIn(ALLELE_STEPS_VARIABLE);
  const char *path = getenv(ALLELE_RUNS_VARIABLE);
  // A shared library's copy of this state is not the one that the hooks use.
  extern char programStart[] __asm__("__executable_start") __attribute__((weak));
  extern char programEnd[] __asm__("_end") __attribute__((weak));
  const int isProgram = (char *)&state >= programStart && (char *)&state < programEnd;
  FILE *runs = path && count > 1 && isProgram ? fopen(path, "re") : NULL;
  if (runs)
    serve(runs, arguments);
}

ALLELE_HOOK void __allele_announce(uint64_t version, char *code, uint64_t size) {
  const char *path = getenv(ALLELE_MODELS_VARIABLE);
  uint64_t heading[] = {version, size};
  if (path)
    append(path, (struct iovec[]){{heading, sizeof heading}, {code, size}}, 2);
}

static void step(void) {
  if (++state.steps == state.mostSteps)
    _exit(ALLELE_ENDLESS_STATUS);
  // Not at the end, since a process may have none that runs its handlers.
  if (state.isTracing && state.steps >= ALLELE_FEW_STEPS && (state.steps & (state.steps - 1)) == 0)
    record(AlleleRecordSteps, state.steps);
}

ALLELE_HOOK void __allele_pass(uint8_t *isSeen, uint64_t outcome) {
  step();
  if (state.isTracing && !*isSeen) {
    *isSeen = 1;
    record(AlleleRecordOutcome, outcome);
  }
}

ALLELE_HOOK int __allele_try(uint8_t *seen, uint64_t mutant, int differs) {
  const enum AlleleRecord kind = differs ? AlleleRecordInfected : AlleleRecordReached;
  if (state.isTracing && *seen < kind) {
    *seen = kind;
    record(kind, mutant);
  }
  return mutant == state.mutant;
}

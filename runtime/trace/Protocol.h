// How the driver talks to a test program that was built for tracing: through these variables, and the files
// that they name. Every number in those is 64 bits wide.
#pragma once

/// Each unit appends the version of its ABI, the size of its model::Code, and that.
#define ALLELE_MODELS_VARIABLE "ALLELE_MODELS"
/// Records of two numbers are appended to it: an AlleleRecord, and its value.
#define ALLELE_TRACE_VARIABLE "ALLELE_TRACE"
/// The id of the mutant that is on, and how many outcomes may run before the program counts as endless.
#define ALLELE_MUTANT_VARIABLE "ALLELE_MUTANT"
#define ALLELE_STEPS_VARIABLE "ALLELE_STEPS"
/// A line for each run, which is then made in a fork: the mutant or 0, the steps or 0, the seconds, whether
/// to trace, and the program's first argument.
#define ALLELE_RUNS_VARIABLE "ALLELE_RUNS"

/// The exit status of a program that has run out of steps.
#define ALLELE_ENDLESS_STATUS 124
#define ALLELE_FEW_STEPS 4096

enum AlleleRecord {
  AlleleRecordOutcome,  // an outcome has run for the first time
  AlleleRecordReached,  // a mutant's place has
  AlleleRecordInfected, // and the mutant would have differed there
  AlleleRecordSteps,    // a process has run that many outcomes: a power of two, and not few
  AlleleRecordEnd,      // a run ends, with this status from waitpid
};

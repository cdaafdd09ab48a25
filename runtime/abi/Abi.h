// Everything that instrumented code and the runtime agree on. The plugin emits these names and layouts;
// the runtime defines them. Objects and runtime must come from one build: `version` checks that.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define ALLELE_ABI_VERSION 4

// What fresh memory holds outside replays. As in the stock allocator, it makes a pointer that cannot be
// followed.
#define ALLELE_PLAIN_FILL 0xbe

// Sections. Each name is a C identifier, so the linker defines its __start_ and __stop_ symbols.
#define ALLELE_UNITS_SECTION "allele_units"       // one AlleleUnit per translation unit
#define ALLELE_COUNTERS_SECTION "allele_counters" // one saturating byte per model::Outcome
#define ALLELE_WATCH_SECTION "allele_watch"       // one byte per model::Site; its hook runs while non-zero
#define ALLELE_MUTANTS_SECTION "allele_mutants"   // see AlleleFunction::switches
#define ALLELE_DATA_SECTION "allele_data"         // the subject's mutable globals that have initialisers
#define ALLELE_ZERO_SECTION "allele_zero"         // those that start as zeroes

// The front end leaves these internal globals in the module. The pass moves them into the AlleleUnit.
#define ALLELE_INTERFACE_SYMBOL "__allele_interface" // char[]: the encoded model::Interface
#define ALLELE_THUNKS_SYMBOL "__allele_thunks"       // AlleleThunk[]: one per model::Callable, in order
// The pass adds this one: an AlleleFunction for each of model::Code's functions.
#define ALLELE_FUNCTIONS_SYMBOL "__allele_functions"
// Calls that stand for probes until the code is optimised, and that the solver reads.
#define ALLELE_MARKER_PREFIX "allele."
#define ALLELE_COUNT_MARKER "allele.count" // (counter)
#define ALLELE_MISS_MARKER "allele.miss"   // (first counter, how many, the one to spare)
// An internal function with this prefix stands in for the symbol that follows, if nothing defines it.
#define ALLELE_STUB_PREFIX "__allele_stub."

#ifdef __cplusplus
extern "C" {
#endif

/// Makes one call. `arguments[i]` points at an object of parameter i's type, references removed.
/// A result returned by value is constructed in `result`; a reference is stored there as a pointer.
typedef void (*AlleleThunk)(void **arguments, void *result);

struct AlleleFunction {
  uint8_t *counters; // shared by every copy of an inline function
  uint8_t *watch;
  /// While the first is not zero, calls go to `mutated`. Then comes an AlleleSwitch for each model::Mutant.
  uint8_t *switches;
  void (*mutated)(void);
};

enum AlleleSwitch { AlleleSwitchOff, AlleleSwitchOn, AlleleSwitchWatched };

struct AlleleConstructor {
  uint64_t priority;
  void (*run)(void);
};

struct AlleleThreadLocal {
  void *(*address)(void);
  uint64_t size;
};

struct AlleleUnit {
  uint64_t version;
  const char *interface;
  uint64_t interfaceSize;
  const AlleleThunk *thunks;
  const char *code; // the encoded model::Code
  uint64_t codeSize;
  const char *bitcode; // for the solver: the unit before optimisation, with markers where its counters are
  uint64_t bitcodeSize;
  const struct AlleleFunction *functions; // parallel to Code::functions
  uint64_t functionCount;
  const void *const *imports; // parallel to Code::imports; null where the link left it undefined
  /// Taken out of llvm.global_ctors, so that only a sandboxed worker runs them.
  const struct AlleleConstructor *constructors;
  uint64_t constructorCount;
  const struct AlleleThreadLocal *threadLocals;
  uint64_t threadLocalCount;
};

enum AlleleCheck : unsigned {
  AlleleCheckSignedOverflow,
  AlleleCheckDivision, // by zero, or of the minimum by -1
  AlleleCheckShift,
  AlleleCheckIndex,
  AlleleCheckPointerUse, // null or misaligned
  AlleleCheckPointerOverflow,
  AlleleCheckNullArgument,
  AlleleCheckFloatCast,
  AlleleCheckInvalidValue,  // a bool or an enum outside its range
  AlleleCheckUnreachable,   // including a missing return
  AlleleCheckUninitialised, // a branch on a pointer or a number that is all ALLELE_PLAIN_FILL
  AlleleCheckRead,          // of memory that nothing has written
  AlleleCheckOther,
};

/// Decremented at each function entry and loop back edge; below zero, the code calls __allele_out_of_fuel.
extern int64_t __allele_fuel;
/// What an uninitialised local holds. Replays vary it to expose results that depend on one.
extern uint8_t __allele_fill;
/// The operands of the latest comparison whose result became a value, as in `return a == b`.
extern uint64_t __allele_carried[2];

__attribute__((noreturn)) void __allele_out_of_fuel(void);
__attribute__((noreturn)) void __allele_check_failed(uint32_t check);

// Branch-distance hooks. `site` is the address of the site's watch byte. Integers are extended to 64 bits.
void __allele_compare_signed(const uint8_t *site, int64_t lhs, int64_t rhs);
void __allele_compare_unsigned(const uint8_t *site, uint64_t lhs, uint64_t rhs);
void __allele_compare_floating(const uint8_t *site, double lhs, double rhs);
void __allele_compare_carried(const uint8_t *site);
void __allele_switch(const uint8_t *site, int64_t value);

// The hooks of `path`, `defuse` and `object`. `counter` is the address of an outcome's counter.
/// At a function's entry. The other two that take `start` are given its result.
uint32_t __allele_path_begin(const uint8_t *counter);
void __allele_path_arc(const uint8_t *counter);
/// In a handler, where a path starts as it does at the entry.
void __allele_path_restart(uint32_t start, const uint8_t *counter);
void __allele_path_end(uint32_t start);
/// After a store or a load. `value` is its low 64 bits.
void __allele_define(const uint8_t *counter, uint64_t address, uint64_t value);
void __allele_use(const uint8_t *counter, uint64_t address, uint64_t value);
/// At a method's entry, and before a virtual call.
void __allele_receive(const uint8_t *counter, const void *object);

/// At a mutant's place: whether it is on. For a comparison, the last two are the operands.
int __allele_mutant(const uint8_t *own, int differs, int64_t lhs, int64_t rhs);
#define ALLELE_MUTANT_HOOK "__allele_mutant"

/// Where reads are checked: a load on this line has given a value that is all __allele_fill. Says whether
/// that fails AlleleCheckRead.
int __allele_read_fill(uint32_t line);

/// Called as one of the subject's own destructors returns: pools hide that from the heap checks.
void __allele_destroyed(const void *object);

// The environment as input. An emitted suite's support code defines the same functions.
void allele_set_stdin(const char *data, size_t size);
/// Creates the file in the scratch folder, and returns `name`.
const char *allele_write_file(const char *name, const char *data, size_t size);
/// Returns a FILE * open for reading and writing, at the start of a file that holds `data`.
void *allele_open_stream(const char *data, size_t size);
/// Opens or creates the file for reading and writing. A test's descriptors count up from 100.
int allele_open_descriptor(const char *name);
/// Makes the subject's nth malloc, calloc or realloc from now fail, once. The first is 1; 0 fails none.
void allele_fail_allocation(unsigned nth);

#ifdef __cplusplus
}
#endif

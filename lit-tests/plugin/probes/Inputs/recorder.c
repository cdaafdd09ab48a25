// A stand-in for the runtime, enough to run a test's `drive` and print what the probes did.
// With an argument, every site is watched.
#include "runtime/abi/Abi.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

extern struct AlleleUnit __start_allele_units[], __stop_allele_units[];
extern uint8_t __start_allele_watch[], __stop_allele_watch[];
extern uint8_t __start_allele_counters[], __stop_allele_counters[];
void drive(void);

int64_t __allele_fuel = 1000000;
uint8_t __allele_fill = 0xAB;
uint64_t __allele_carried[2];

void __allele_out_of_fuel(void) {
  puts("out of fuel");
  exit(0);
}
void __allele_check_failed(uint32_t check) {
  printf("check %u failed\n", check);
  exit(0);
}
void __allele_compare_signed(const uint8_t *site, int64_t lhs, int64_t rhs) {
  printf("signed %" PRId64 " %" PRId64 "\n", lhs, rhs);
}
void __allele_compare_unsigned(const uint8_t *site, uint64_t lhs, uint64_t rhs) {
  printf("unsigned %" PRIu64 " %" PRIu64 "\n", lhs, rhs);
}
void __allele_compare_floating(const uint8_t *site, double lhs, double rhs) {
  printf("floating %g %g\n", lhs, rhs);
}
void __allele_compare_carried(const uint8_t *site) {
  printf("carried %" PRId64 " %" PRId64 "\n", __allele_carried[0], __allele_carried[1]);
}
void __allele_switch(const uint8_t *site, int64_t value) {
  printf("switch %" PRId64 "\n", value);
}
void __allele_destroyed(const void *object) {}
void __allele_asan_init(void) {}
void __allele_asan_register_globals(void) {}
void __allele_asan_handle_no_return(void) {
  memset((char *)(((uintptr_t)__builtin_frame_address(0) >> 3) + 0x7fff8000), 0, 512);
}
void *__allele_asan_memcpy(void *to, const void *from, size_t size) {
  return memcpy(to, from, size);
}
void *__allele_asan_memset(void *to, int byte, size_t size) {
  return memset(to, byte, size);
}

int main(int count, char **arguments) {
  if (mmap((void *)0x7fff8000, (size_t)1 << 44, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) == MAP_FAILED)
    return 1;
  memset(__start_allele_watch, count > 1, __stop_allele_watch - __start_allele_watch);
  puts("constructing");
  for (const struct AlleleUnit *unit = __start_allele_units; unit != __stop_allele_units; ++unit)
    for (uint64_t index = 0; index < unit->constructorCount; ++index)
      unit->constructors[index].run();
  puts("driving");
  drive();
  printf("counters");
  for (const uint8_t *counter = __start_allele_counters; counter != __stop_allele_counters; ++counter)
    printf(" %u", *counter);
  puts("");
  return 0;
}

// The malloc family and operator new, on top of the arena.
#pragma once

#include <cstddef>

namespace allele::probes {

/// Withdraws any failure that allele_fail_allocation planned, and unmaps what the subject mapped.
void resetAllocation();
/// Makes the mappings so far last for good.
void keepMappings();

/// What libc would malloc for the subject: the subject frees it, and allele_fail_allocation does not count
/// it.
char *allocateOnBehalf(std::size_t size);
/// A terminated copy in such memory.
char *copyOnBehalf(const char *text, std::size_t length);

} // namespace allele::probes

extern "C" void __allele_free(void *memory);

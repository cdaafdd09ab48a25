// The clock and random numbers, as functions of the variation. Each use sets UsedChance.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>

namespace allele::probes {

/// Spares the first run that converts a time the reading of files, so that it is like any other.
void prepareChance();
void resetChance();

void fillRandomly(void *buffer, std::size_t size);

/// Every reading moves the clocks on.
timespec readClock(clockid_t clock);
/// When the run began; for the times of files. This is no use of chance, since stdio asks about every file.
std::time_t startOfRun();

std::chrono::nanoseconds toDuration(const timespec &time);
timespec toTimespec(std::chrono::nanoseconds duration);
std::chrono::nanoseconds timeUntil(clockid_t clock, const timespec &deadline);

/// How much longer the calling thread may sleep.
std::chrono::nanoseconds sleepLeft();
/// Moves the clocks on, or ends the run if that is more than is left.
void passTime(std::chrono::nanoseconds duration);

} // namespace allele::probes

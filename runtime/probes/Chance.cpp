#include "runtime/probes/Chance.h"

#include "runtime/probes/Kernel.h"
#include "runtime/probes/Shadow.h"
#include "runtime/probes/Variation.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <sys/time.h>
#include <utility>

namespace allele::probes {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr nanoseconds kMostSleep = 20ms;
constexpr const char *kPlainZone = "UTC0";

struct State {
  std::uint64_t draws = 0;
  nanoseconds elapsed = {};
  nanoseconds slept = {};
  bool isRandSeeded = false;
  bool isRand48Seeded = false;
};
constinit State chance;

std::uint64_t draw() {
  const ThreadLock lock;
  noteEffect(UsedChance);
  const std::uint64_t index = ++chance.draws;
  const std::uint64_t random = scramble(index + (std::uint64_t{current.options.variation} << 32));
  // The extremes do not last, or rejection sampling would never end.
  constexpr std::uint64_t kExtremeDraws = 64;
  return index > kExtremeDraws ? random : byVariation<std::uint64_t>(random, 0, ~std::uint64_t{0}, random);
}

std::int32_t draw31() {
  return static_cast<std::int32_t>(draw() >> 33);
}

/// A seed gives the same numbers everywhere, unless it may itself have come from chance.
bool isSeedReliable() {
  return (current.allEffects & UsedChance) == 0;
}

nanoseconds now(clockid_t clock) {
  const bool isCalendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  const bool isProcessorTime = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
  const nanoseconds fraction(varied(Aspect::Tick, 1'000'000'000));
  const std::chrono::seconds origin(isCalendar ? startOfRun() : startOfRun() / 1024);
  return (isProcessorTime ? 0s : origin) + fraction + chance.elapsed;
}

void setTimeZone(std::string_view zone) {
  static constinit std::string_view inUse;
  if (std::exchange(inUse, zone) == zone)
    return;
  const Pause pause;
  ::setenv("TZ", std::string(zone).c_str(), 1);
  ::tzset();
}

/// The user's time zone is unknown. POSIX counts hours westwards.
void useTimeZone() {
  const ThreadLock lock;
  noteEffect(UsedChance);
  setTimeZone(byVariation(kPlainZone, "WWW11", "EEE-13", "HHH-5:30"));
}

} // namespace

void prepareChance() {
  setTimeZone(kPlainZone);
}

void resetChance() {
  chance = {};
}

void fillRandomly(void *buffer, std::size_t size) {
  checkWrite(buffer, size);
  for (std::size_t done = 0; done < size; done += sizeof(std::uint64_t)) {
    const std::uint64_t bits = draw();
    std::memcpy(static_cast<char *>(buffer) + done, &bits, std::min(sizeof bits, size - done));
  }
}

std::time_t startOfRun() {
  constexpr std::time_t kIn2001 = 1'000'000'000;
  constexpr std::time_t kIn2027 = 1'800'000'000;
  constexpr std::time_t kIn2036 = 2'111'111'111;
  return byVariation(kIn2027, kIn2001, kIn2036,
                     kIn2036 - static_cast<std::time_t>(varied(Aspect::Date, 400'000'000)));
}

timespec readClock(clockid_t clock) {
  const ThreadLock lock;
  noteEffect(UsedChance);
  chance.elapsed += byVariation<nanoseconds>(1us, 1ns, 1100ms, nanoseconds(varied(Aspect::Tick, 10'000'000)));
  return toTimespec(now(clock));
}

nanoseconds toDuration(const timespec &time) {
  constexpr std::time_t kMostSeconds = 8'000'000'000; // leaves room in 64 bits of nanoseconds
  return std::chrono::seconds(std::clamp<std::time_t>(time.tv_sec, 0, kMostSeconds)) +
         nanoseconds(std::clamp<long>(time.tv_nsec, 0, std::nano::den));
}

timespec toTimespec(nanoseconds duration) {
  return {duration / 1s, (duration % 1s).count()};
}

nanoseconds timeUntil(clockid_t clock, const timespec &deadline) {
  noteEffect(UsedChance);
  return std::max(toDuration(deadline) - now(clock), 0ns);
}

nanoseconds sleepLeft() {
  return thisThread.isSecondary ? nanoseconds::max() : kMostSleep - chance.slept;
}

void passTime(nanoseconds duration) {
  const ThreadLock lock;
  if (duration > sleepLeft())
    endRun(Ending::OutOfFuel, "sleeps for too long");
  if (!thisThread.isSecondary)
    chance.slept += duration;
  chance.elapsed += duration;
}

} // namespace allele::probes

using namespace allele::probes;

extern "C" {

// NOLINTBEGIN(bugprone-random-generator-seed): the seed is the subject's
void __allele_srand(unsigned seed) {
  chance.isRandSeeded = isSeedReliable();
  std::srand(seed);
  constexpr std::uint64_t kFuelPerSeeding = 300;
  spendFuel(kFuelPerSeeding);
}
// NOLINTEND(bugprone-random-generator-seed)
int __allele_rand() {
  return chance.isRandSeeded ? std::rand() : draw31();
}
void __allele_srandom(unsigned seed) {
  __allele_srand(seed);
}
long __allele_random() {
  return __allele_rand();
}

void __allele_srand48(long seed) {
  chance.isRand48Seeded = isSeedReliable();
  ::srand48(seed);
}
double __allele_drand48() {
  return chance.isRand48Seeded ? ::drand48() : std::ldexp(static_cast<double>(draw() >> 16), -48);
}
long __allele_lrand48() {
  return chance.isRand48Seeded ? ::lrand48() : draw31();
}
long __allele_mrand48() {
  return chance.isRand48Seeded ? ::mrand48() : static_cast<std::int32_t>(draw());
}

std::uint32_t __allele_arc4random() {
  return static_cast<std::uint32_t>(draw());
}
std::uint32_t __allele_arc4random_uniform(std::uint32_t limit) {
  return static_cast<std::uint32_t>((draw() >> 32) * limit >> 32);
}
void __allele_arc4random_buf(void *buffer, std::size_t size) {
  fillRandomly(buffer, size);
}
ssize_t __allele_getrandom(void *buffer, std::size_t size, unsigned) {
  fillRandomly(buffer, size);
  return static_cast<ssize_t>(size);
}
unsigned __allele__ZNSt13random_device9_M_getvalEv(void *) {
  return __allele_arc4random();
}

int __allele_timespec_get(timespec *result, int base) {
  checkWrite(result, sizeof *result);
  *result = readClock(CLOCK_REALTIME);
  return base;
}

std::tm *__allele_localtime_r(const std::time_t *time, std::tm *result) {
  checkRead(time, sizeof *time);
  checkWrite(result, sizeof *result);
  useTimeZone();
  return ::localtime_r(time, result);
}

std::tm *__allele_localtime(const std::time_t *time) {
  static constinit std::tm result = {};
  return __allele_localtime_r(time, &result);
}

char *__allele_ctime_r(const std::time_t *time, char *text) {
  constexpr std::size_t kTextSize = 26;
  checkWrite(text, kTextSize);
  std::tm parts = {};
  return ::asctime_r(__allele_localtime_r(time, &parts), text); // NOLINT(bugprone-unsafe-functions)
}

char *__allele_ctime(const std::time_t *time) {
  return std::asctime(__allele_localtime(time)); // NOLINT(bugprone-unsafe-functions)
}

std::time_t __allele_mktime(std::tm *time) {
  checkWrite(time, sizeof *time);
  useTimeZone();
  return std::mktime(time);
}

// The clock is read without a system call, and by the C++ library too, so these are replaced for the whole
// process.
[[gnu::weak]] int clock_gettime(clockid_t clock, timespec *result) noexcept {
  static auto *const replaced = replacedFunction<int(clockid_t, timespec *)>("clock_gettime");
  if (!thisThread.isSubject)
    return replaced(clock, result);
  checkWrite(result, sizeof *result);
  *result = readClock(clock);
  return 0;
}

[[gnu::weak]] int gettimeofday(timeval *result, void *zone) noexcept {
  timespec time = {};
  ::clock_gettime(CLOCK_REALTIME, &time);
  TIMESPEC_TO_TIMEVAL(result, &time);
  if (zone != nullptr)
    *static_cast<struct timezone *>(zone) = {};
  return 0;
}

[[gnu::weak]] std::time_t time(std::time_t *result) noexcept {
  timespec now = {};
  ::clock_gettime(CLOCK_REALTIME, &now);
  if (result != nullptr)
    *result = now.tv_sec;
  return now.tv_sec;
}

[[gnu::weak]] std::clock_t clock() noexcept {
  timespec used = {};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return toDuration(used) / std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>(1);
}

} // extern "C"

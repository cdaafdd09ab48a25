#include "runtime/probes/Comparisons.h"
#include "runtime/probes/Heap.h"
#include "runtime/probes/Shadow.h"
#include "tests/unit/runtime/probes/Scenario.h"

#include <csignal>
#include <cstdlib>
#include <random>
#include <sys/mman.h>

// The C++ library overloads these, so SUBJECT cannot name their types.
extern "C" const char *__allele_strchr(const char *text, int character);
extern "C" const char *__allele_strstr(const char *haystack, const char *needle);
extern "C" void __allele_asan_register_globals(const std::uintptr_t *globals, std::size_t count);
extern "C" void __allele_asan_set_shadow_f2(void *shadow, std::size_t size);

namespace allele::probes {
namespace {

[[gnu::section(ALLELE_DATA_SECTION)]] int counter = 5;
[[gnu::section(ALLELE_ZERO_SECTION)]] std::array<char, 1 << 20> table;
[[gnu::section(ALLELE_ZERO_SECTION)]] int *constructed;
thread_local int perThread = 7;

const std::array kConstructors = {AlleleConstructor{200, [] { *constructed += 1; }},
                                  AlleleConstructor{100, [] { constructed = new int(41); }}};
const AlleleThreadLocal kThreadLocal = {[]() -> void * { return &perThread; }, sizeof perThread};
const AlleleUnit kUnit = {.constructors = kConstructors.data(),
                          .constructorCount = kConstructors.size(),
                          .threadLocals = &kThreadLocal,
                          .threadLocalCount = 1};

char *subjectBytes(std::size_t size) {
  return static_cast<char *>(SUBJECT(malloc)(size));
}

/// Has no terminator.
char *subjectLetters(std::size_t size) {
  return static_cast<char *>(std::memset(subjectBytes(size), 'a', size));
}

void storeTo(std::uintptr_t address) {
  *pointerTo<volatile int>(address) = 1;
}

void crashInInterceptor(std::uintptr_t address) {
  SUBJECT(strlen)(pointerTo<char>(address));
}

void crashInLibc(std::uintptr_t address) {
  std::printf("%d%s", 1, pointerTo<char>(address));
}

void callThrough(std::uintptr_t address) {
  pointerTo<void()>(address)();
}

void abortInLibc(std::uintptr_t) {
  std::abort();
}

int recurse(int depth) {
  return depth < 0 ? 0 : recurse(depth + 1) + 1;
}

bool isWithin(std::uint32_t address, void (*function)(std::uintptr_t)) {
  constexpr std::size_t kLongestFunction = 48;
  return address - reinterpret_cast<std::uintptr_t>(function) < kLongestFunction;
}

TEST(Interceptors, AreAllDefined) {
#define ALLELE_INTERCEPTED(NAME) intercepted::NAME,
  const std::vector<void (*)()> functions = {
#include "runtime/abi/Intercepted.def"
  };
  EXPECT_THAT(functions, testing::Each(testing::NotNull()));
}

MACHINE_TEST(Crashes, AreClassifiedAndSurvived) {
  EXPECT_EQ(endingOf([] { storeTo(8); }), Ending::NullDereference);
  EXPECT_EQ(endingOf([] { storeTo(0xbebebebebebebebe); }), Ending::WildAccess);
  EXPECT_EQ(endingOf([] { storeTo(addressOf(subjectBytes(1)) + (16 << 20)); }), Ending::HeapOverflow);
  EXPECT_EQ(endingOf([] { recurse(0); }), Ending::StackOverflow);
  EXPECT_EQ(endingOf([] { std::abort(); }), Ending::Aborted);
  EXPECT_EQ(endingOf([] { __builtin_trap(); }), Ending::Aborted);
  EXPECT_EQ(endingOf([] { throw std::runtime_error("escapes"); }), Ending::Aborted);
  EXPECT_EQ(std::current_exception(), nullptr);
  EXPECT_EQ(endingOf([] { __allele_out_of_fuel(); }), Ending::OutOfFuel);
  EXPECT_EQ(runBody([] { __allele_check_failed(AlleleCheckShift); }).check, AlleleCheckShift);
  EXPECT_EQ(runBody([] { counter /= table[0]; }).check, AlleleCheckDivision);
  EXPECT_EQ(endingOf([] {}), Ending::Returned);
}

MACHINE_TEST(Crashes, IncludeExitByAnyRoute) {
  for (const auto exit : std::array<void (*)(int), 4>{SUBJECT(exit), std::exit, std::exit, _exit}) {
    const RunResult result = runBody([&] { exit(259); });
    EXPECT_EQ(result.ending, Ending::Exited);
    EXPECT_EQ(result.status, 3);
  }
}

TEST(Crashes, OutsideARunKillTheProcess) {
  EXPECT_EQ(runOnMachine([] { storeTo(8); }).signal, SIGSEGV);
}

MACHINE_TEST(Crashes, HaveAStackThatStartsInTheSubject) {
  for (const auto crash : {storeTo, crashInInterceptor, crashInLibc, callThrough, abortInLibc}) {
    const Stack stack = runBody([&] { crash(8); }).stack;
    EXPECT_TRUE(isWithin(stack[0], crash)) << std::hex << stack[0];
    EXPECT_NE(stack[1], 0U);
  }
}

MACHINE_TEST(Crashes, LeaveNoPoisonOnTheStack) {
  std::uintptr_t local = 0;
  const auto poisonAFrame = [&](auto leave) {
    alignas(32) std::array<char, 32> redZone;
    local = addressOf(redZone.data());
    __allele_asan_set_shadow_f2(shadowOf(local), redZone.size() / kGranule);
    leave();
  };
  EXPECT_EQ(endingOf([&] { poisonAFrame([&] { checkRead(pointerTo(local), 1); }); }),
            Ending::StackBufferOverflow);
  EXPECT_EQ(*shadowOf(local), 0);
  EXPECT_EQ(endingOf([&] { poisonAFrame([] { storeTo(0); }); }), Ending::NullDereference);
  EXPECT_EQ(*shadowOf(local), 0);
  runBody([&] {
    EXPECT_THROW(poisonAFrame([] { std::locale absent(static_cast<const char *>(nullptr)); }),
                 std::runtime_error);
  });
  EXPECT_EQ(*shadowOf(local), 0);
}

TEST(Shadow, ServesInstrumentedCodeOutsideRuns) {
  const std::uintptr_t frame = addressOf(__builtin_frame_address(0));
  __allele_asan_set_shadow_f2(shadowOf(frame), 1);
  EXPECT_THROW(std::stoi(""), std::invalid_argument);
  EXPECT_EQ(*shadowOf(frame), 0);
}

MACHINE_TEST(Shadow, AdmitsExactlyTheBytesOfABlock) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 5000; ++trial) {
    const long size = static_cast<long>(random() % 200);
    const long offset = static_cast<long>(random() % (size + 8)) - 4;
    const long length = 1 + static_cast<long>(random() % (size + 4));
    char *block = nullptr;
    const RunResult result =
        runBody([&] { SUBJECT(memset)((block = subjectBytes(size)) + offset, 0, length); },
                {.variation = static_cast<std::uint32_t>(trial % 3)});
    const bool fits = offset >= 0 && offset + length <= size;
    ASSERT_EQ(result.ending, fits ? Ending::Returned : Ending::HeapOverflow)
        << size << ' ' << offset << ' ' << length;
    ASSERT_EQ(isReadable(block + offset, length), fits);
    ASSERT_EQ(result.address, fits ? 0 : addressOf(block + (offset < 0 ? offset : std::max(size, offset))));
  }
}

MACHINE_TEST(Shadow, KnowsGlobalsAndEndedScopes) {
  alignas(32) static std::array<char, 64> global;
  const std::array<std::uintptr_t, 8> description = {addressOf(global.data()), 5, global.size()};
  __allele_asan_register_globals(description.data(), 1);
  EXPECT_EQ(endingOf([] { checkRead(global.data(), 5); }), Ending::Returned);
  EXPECT_EQ(endingOf([] { checkRead(global.data(), 6); }), Ending::GlobalOverflow);
}

MACHINE_TEST(Heap, FindsEveryKindOfBadFree) {
  const auto freed = [] {
    char *block = subjectBytes(8);
    SUBJECT(free)(block);
    return block;
  };
  EXPECT_EQ(endingOf([&] { checkRead(freed(), 1); }), Ending::UseAfterFree);
  EXPECT_EQ(endingOf([&] { SUBJECT(free)(freed()); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { SUBJECT(free)(subjectBytes(32) + 16); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { SUBJECT(free)(new int); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { operator delete(new int[2]); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { operator delete(operator new(8), 4); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { SUBJECT(free)(allocateForTest(8, 8)); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { SUBJECT(free)(table.data() + 64); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { SUBJECT(free)(__builtin_frame_address(0)); }), Ending::BadFree);
  EXPECT_EQ(endingOf([] { SUBJECT(free)(pointerTo(0xbebebebebebebeb0)); }), Ending::BadFree);
}

MACHINE_TEST(Heap, TradesMemoryWithLibc) {
  EXPECT_EQ(endingOf([] {
              SUBJECT(free)(std::malloc(8));
              SUBJECT(free)(std::malloc(8 << 20));
              std::free(SUBJECT(realloc)(::strdup("libc's"), 64));
            }),
            Ending::Returned);
  EXPECT_EQ(liveBlockCount(), 0U);
}

MACHINE_TEST(Heap, ListsOnlyTheSubjectsBlocks) {
  runBody([] {
    allocateForTest(3, 256);
    SUBJECT(strdup)("four");
    delete[] new char[0];
    const Pause pause;
    delete new int;
  });
  ASSERT_EQ(blocks().size(), 3U);
  EXPECT_EQ(addressOf(blocks()[0].start) % 256, 0U);
  EXPECT_TRUE(blocks()[2].isFreed);
  EXPECT_EQ(liveBlockCount(), 1U);
  EXPECT_EQ(blockAt(blocks()[1].start - 1), &blocks()[1]);
  EXPECT_EQ(blockAt(blocks()[1].start + 6), &blocks()[1]);
  EXPECT_EQ(blockAt(&counter), nullptr);
}

MACHINE_TEST(Heap, HasLimits) {
  const auto allocateMegabytes = [](std::initializer_list<std::size_t> sizes) {
    return runBody([&] {
      for (const std::size_t size : sizes)
        subjectBytes(size << 20);
    });
  };
  EXPECT_EQ(allocateMegabytes({33}).ending, Ending::OutOfMemory);
  EXPECT_EQ(allocateMegabytes({30, 30, 30}).ending, Ending::OutOfMemory);
  EXPECT_EQ(allocateMegabytes({30, 30}).ending, Ending::Returned);
  EXPECT_GT(allocateMegabytes({30}).fuelUsed, 100'000);
  EXPECT_EQ(endingOf([] { SUBJECT(calloc)(1UL << 32, 1UL << 32); }), Ending::OutOfMemory);
}

MACHINE_TEST(Heap, FailsTheChosenAllocationOnce) {
  const auto succeeded = valueOf([] {
    allele_fail_allocation(2);
    return std::array<bool, 4>{SUBJECT(calloc)(1, 1) != nullptr, SUBJECT(strdup)("") != nullptr,
                               SUBJECT(realloc)(nullptr, 1) != nullptr, subjectBytes(1) != nullptr};
  });
  EXPECT_THAT(succeeded, testing::ElementsAre(true, true, false, true));
  EXPECT_EQ(effects(), CalledMalloc | FailedAllocation);
  runBody([] { allele_fail_allocation(1); });
  EXPECT_NE(valueOf([] { return subjectBytes(1); }), nullptr);
}

MACHINE_TEST(Heap, AuditsVaryAddressesAndFreshBytes) {
  const auto look = [](std::uint32_t variation) {
    return valueOf(
        [] {
          char *block = subjectBytes(5000);
          return std::tuple(addressOf(block), addressOf(__builtin_frame_address(0)), block[4999]);
        },
        {.variation = variation, .isAudit = true});
  };
  const auto first = look(1);
  const auto second = look(2);
  EXPECT_NE(std::get<0>(first), std::get<0>(second));
  EXPECT_NE(std::get<1>(first), std::get<1>(second));
  EXPECT_NE(std::get<2>(first), std::get<2>(second));
  EXPECT_EQ(look(1), first);
  EXPECT_NE(blocks()[0].allocatedAt[0], 0U);
}

MACHINE_TEST(Heap, IsReadableTakesAnyAddress) {
  EXPECT_TRUE(isReadable("literal", 8));
  EXPECT_TRUE(isReadable(std::strerror(EINVAL), 4));
  for (const std::uintptr_t address :
       {0UL, 0x7000'0000UL, kShadowOffset, 0x6000'1000'0000UL, kTestStack.begin, ~0UL})
    EXPECT_FALSE(isReadable(pointerTo(address), 2)) << std::hex << address;
}

MACHINE_TEST(Reset, UndoesAndAuditsEveryKindOfStaticChange, kUnit) {
  const std::array<void (*)(), 6> changes = {
      [] { ++counter; },
      [] { ++table[500'000]; },
      [] { ++perThread; },
      [] { ++*constructed; },
      [] { delete constructed; },
      [] { ::read(::fileno(static_cast<FILE *>(allele_open_stream("x", 1))), &table[700'000], 1); }};
  for (int round = 0; round < 200; ++round) {
    for (const auto change : changes) {
      ASSERT_NE(runBody(change, {.isAudit = true}).effects & ChangedGlobals, 0);
      ASSERT_EQ(runBody([] { checkRead(constructed, sizeof(int)); }, {.isAudit = true}).effects, 0);
      ASSERT_TRUE(isReadable(constructed, sizeof(int)));
      ASSERT_EQ(std::tuple(counter, table[500'000] + table[700'000], perThread, *constructed),
                std::tuple(5, 0, 7, 42));
    }
  }
}

MACHINE_TEST(Reset, UnmapsWhatTheSubjectMapped) {
  void *pages =
      valueOf([] { return SUBJECT(mmap)(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); });
  EXPECT_TRUE(isReadable(pages, 1));
  EXPECT_EQ(endingOf([] { SUBJECT(munmap)(table.data(), 4096); }), Ending::Forbidden);
  EXPECT_FALSE(isReadable(pages, 1));
}

MACHINE_TEST(Interceptors, StopAtTheEndOfABlock) {
  const std::vector<void (*)()> overflows = {
      [] { SUBJECT(strlen)(subjectLetters(4)); },
      [] { SUBJECT(strcpy)(subjectBytes(4), "four"); },
      [] { SUBJECT(strncpy)(subjectBytes(4), "", 5); },
      [] { SUBJECT(strcat)(SUBJECT(strdup)("a"), "b"); },
      [] { SUBJECT(strcmp)(subjectLetters(2), "aaa"); },
      [] { SUBJECT(memcmp)(subjectLetters(2), "bbb", 3); },
      [] { __allele_strchr(subjectLetters(2), 'b'); },
      [] { SUBJECT(strtod)(static_cast<char *>(std::memset(subjectBytes(2), '1', 2)), nullptr); },
      [] { SUBJECT(sprintf)(subjectBytes(4), "%d", 1000); },
      [] { SUBJECT(printf)("%%%*d %Lf %g %s", 2, 1, 1.0L, 1.0, subjectLetters(2)); },
      [] { SUBJECT(sscanf)("1 a] four", "%*d %*[]a] %s", subjectBytes(4)); },
      [] { SUBJECT(fread)(subjectBytes(2), 1, 9, static_cast<FILE *>(allele_open_stream("abc", 3))); },
      [] { SUBJECT(write)(1, subjectBytes(2), 3); },
  };
  for (const auto &overflow : overflows)
    EXPECT_EQ(endingOf(overflow), Ending::HeapOverflow) << &overflow - overflows.data();
  EXPECT_EQ(endingOf([] {
              char *block = subjectBytes(8);
              SUBJECT(memcpy)(block, block + 1, 2);
            }),
            Ending::OverlappingCopy);
}

MACHINE_TEST(Interceptors, ReadNoMoreThanTheyNeed) {
  EXPECT_LT(valueOf([] { return SUBJECT(strcmp)(subjectLetters(2), "ab"); }), 0);
  EXPECT_EQ(valueOf([] { return SUBJECT(strncasecmp)(subjectLetters(2), "AAB", 2); }), 0);
  EXPECT_STREQ(valueOf([] { return SUBJECT(strndup)(subjectLetters(2), 2); }), "aa");
  EXPECT_STREQ(valueOf([] {
                 char *text = subjectBytes(4);
                 return SUBJECT(snprintf)(text, 4, "%.2s%600d", subjectLetters(2), 1) == 602 ? text : nullptr;
               }),
               "aa ");
  EXPECT_STREQ(valueOf([] {
                 SUBJECT(strtok)(SUBJECT(strdup)("a,,b"), ",");
                 return SUBJECT(strtok)(nullptr, ",");
               }),
               "b");
  EXPECT_EQ(endingOf([] { SUBJECT(strtok)(nullptr, ","); }), Ending::NullDereference);
}

MACHINE_TEST(Interceptors, TellHowFarAComparisonIsFromAMatch) {
  const auto distanceAfter = [](auto compare) {
    return valueOf([&] { return compare(), __allele_carried[0]; });
  };
  EXPECT_EQ(distanceAfter([] { SUBJECT(strncmp)("GET /", "GETS", 3); }), 0U);
  EXPECT_EQ(distanceAfter([] { __allele_strstr("a needle", "needle"); }), 0U);
  EXPECT_LT(distanceAfter([] { SUBJECT(strcmp)("GEX", "GET"); }),
            distanceAfter([] { SUBJECT(strcmp)("GXX", "GET"); }));
}

} // namespace
} // namespace allele::probes

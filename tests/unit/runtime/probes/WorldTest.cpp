#include "runtime/os/Files.h"
#include "runtime/probes/Heap.h"
#include "tests/unit/runtime/probes/Scenario.h"

#include <cfenv>
#include <condition_variable>
#include <csetjmp>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/socket.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace allele::probes {
namespace {

using namespace std::chrono_literals;

constexpr RunOptions kLowest = {.variation = 1};
constexpr RunOptions kHighest = {.variation = 2};

TEST(Monitor, ForbidsWhatWouldReachOutside) {
  const os::TemporaryFolder outside;
  const std::string canary = outside.path() / "canary";
  const std::string climbing = "../" + outside.path().filename().string() + "/canary";
  os::writeFile(canary, "alive");
  const os::Descriptor runtimes(::open(canary.c_str(), O_WRONLY));
  os::Process bystander = os::Process::fork(::pause);
  const std::vector<std::function<void()>> attempts = {
      [&] { std::fopen(canary.c_str(), "r"); },
      [&] { std::ofstream stream(canary); },
      [&] { std::remove(climbing.c_str()); },
      [&] { std::rename(allele_write_file("own", "", 0), canary.c_str()); },
      [&] { allele_write_file(climbing.c_str(), "", 0); },
      [&] { ::symlink(canary.c_str(), "link"); },
      [&] { ::chdir(outside.path().c_str()); },
      [&] { ::write(runtimes.number(), "dead", 4); },
      [&] { ::kill(bystander.id(), SIGKILL); },
      [] { ::chmod(allele_write_file("own", "", 0), 0); },
      [] { ::socket(AF_INET, SOCK_STREAM, 0); },
      [] { ::fork(); },
      [] { SUBJECT(system)("true"); },
  };
  EXPECT_TRUE(runOnMachine([&] {
                for (const auto &attempt : attempts)
                  EXPECT_EQ(endingOf([&] { attempt(); }), Ending::Forbidden) << &attempt - attempts.data();
              }).succeeded());
  EXPECT_EQ(os::readFile(canary), "alive");
  EXPECT_FALSE(bystander.poll());
}

MACHINE_TEST(Monitor, AdmitsHarmlessDevicesAndInvalidDescriptors) {
  EXPECT_EQ(valueOf([] { return std::fclose(std::fopen("/dev/null", "w")); }), 0);
  EXPECT_EQ(effects(), 0);
  EXPECT_EQ(valueOf([] { return std::fgetc(std::fopen("/dev/urandom", "r")); }, kHighest), 0xff);
  EXPECT_EQ(effects(), UsedChance);
  for (const int invalid : {-1, 1000})
    EXPECT_EQ(valueOf([&] { return ::write(invalid, "x", 1) < 0 ? errno : 0; }), EBADF);
}

MACHINE_TEST(Files, AreListedAndGoneByTheNextRun) {
  EXPECT_EQ(valueOf([] {
              std::remove("absent");
              ::mkdir("folder", 0777);
              std::ofstream("folder/inner") << "text";
              return std::ifstream(allele_write_file("given", "x", 1)).get();
            }),
            'x');
  EXPECT_EQ(effects(), UsedFiles);
  ASSERT_EQ(usedPaths().size(), 4U);
  EXPECT_EQ(usedPaths()[0], "absent");
  EXPECT_EQ(usedPaths()[3], "given");
  EXPECT_EQ(os::readFile("folder/inner"), "text");
  runBody([] {});
  EXPECT_TRUE(std::filesystem::is_empty("."));
  EXPECT_TRUE(usedPaths().empty());
}

MACHINE_TEST(Files, WorkThroughInterceptorsAsThroughTheKernel) {
  const auto outcomes = valueOf([] {
    const int file = SUBJECT(open)("file", O_RDWR | O_CREAT, 0600);
    char letter = 0;
    return std::array<long, 7>{::write(file, "abc", 3),
                               SUBJECT(lseek)(file, -2, SEEK_END),
                               SUBJECT(read)(file, &letter, 1),
                               letter,
                               SUBJECT(close)(file),
                               SUBJECT(write)(file, "x", 1),
                               errno};
  });
  EXPECT_THAT(outcomes, testing::ElementsAre(3, 1, 1, 'b', 0, -1, EBADF));
}

MACHINE_TEST(Files, LeftOpenAreClosed) {
  const int lowestFree = os::Descriptor(::dup(0)).number();
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(valueOf([] {
                std::fputs("pending", std::fopen("stream", "w"));
                ::dup(allele_open_descriptor("first"));
                return allele_open_descriptor("second");
              }),
              101);
    EXPECT_EQ(os::Descriptor(::dup(0)).number(), lowestFree);
  }
}

MACHINE_TEST(Files, CannotBeUsedAfterClosing) {
  const auto closed = [] {
    FILE *stream = SUBJECT(tmpfile)();
    std::fclose(stream);
    return stream;
  };
  EXPECT_EQ(endingOf([&] { std::fclose(closed()); }), Ending::BadFree);
  EXPECT_EQ(endingOf([&] { SUBJECT(fputs)("x", closed()); }), Ending::UseAfterFree);
}

MACHINE_TEST(Console, CapturesStandardOutputOnly) {
  EXPECT_EQ(runBody([] {
              std::cout << 1 << std::endl; // NOLINT(performance-avoid-endl)
              ::write(STDOUT_FILENO, "2", 1);
              std::cerr << "error";
              std::printf("%d", 3);
            }).effects,
            WroteOutput);
  EXPECT_EQ(capturedOutput(), "1\n23");
  EXPECT_EQ(endingOf([] { std::printf("%5000d", 1); }), Ending::Returned);
  EXPECT_EQ(capturedOutput().size(), 4097U);
  for (const int width : {65'537, 1'000'000})
    EXPECT_EQ(endingOf([&] { std::printf("%*d", width, 1); }), Ending::OutOfFuel);
  EXPECT_EQ(runBody([] {}).effects, 0);
  EXPECT_EQ(capturedOutput(), "");
}

MACHINE_TEST(Console, RecoversFromWhateverWasDoneToIt) {
  const std::vector<void (*)()> abuses = {
      [] { std::fclose(stdout), std::puts("lost"); },
      [] { ::close(STDOUT_FILENO); },
      [] { SUBJECT(freopen)("log", "w", stdout), std::puts("logged"); },
      [] { std::cout << std::hex; },
      [] { std::cout.rdbuf(nullptr); },
      [] { std::setvbuf(stdout, nullptr, _IONBF, 0); },
  };
  for (const auto &abuse : abuses) {
    SCOPED_TRACE(&abuse - abuses.data());
    const RunResult result = runBody(abuse);
    EXPECT_EQ(result.ending, Ending::Returned);
    EXPECT_NE(result.effects & ChangedProcess, 0);
    EXPECT_EQ(runBody([] { std::cout << 17; }).effects, WroteOutput);
    EXPECT_EQ(capturedOutput(), "17");
  }
}

MACHINE_TEST(Console, GivesEachRunItsOwnInput) {
  const auto readNumber = [](std::string_view input) {
    return valueOf([&] {
      int number = -1;
      if (!input.empty())
        allele_set_stdin(input.data(), input.size());
      std::cin >> number;
      return number;
    });
  };
  EXPECT_EQ(readNumber("12 34"), 12);
  EXPECT_EQ(effects(), ReadStdin);
  EXPECT_EQ(readNumber(""), -1);
  EXPECT_EQ(readNumber("56"), 56);
  EXPECT_EQ(valueOf([] { return std::ungetc('x', stdin); }), 'x');
  EXPECT_EQ(valueOf([] { return std::getchar(); }), EOF);
  EXPECT_STREQ(valueOf([] {
                 char *line = nullptr;
                 std::size_t capacity = 0;
                 const std::string input = std::string(300, ' ') + "end";
                 allele_set_stdin(input.data(), input.size());
                 return SUBJECT(getline)(&line, &capacity, stdin) == 303 && blockAt(line) != nullptr
                            ? line + 300
                            : nullptr;
               }),
               "end");
}

MACHINE_TEST(Console, AbandonedInsidePrintfLeavesLongjmpWorking) {
  EXPECT_EQ(endingOf([] { std::printf("%1000000d", 1); }), Ending::OutOfFuel);
  EXPECT_EQ(runBody(
                [] {
                  sigjmp_buf target;
                  if (sigsetjmp(target, 1) == 0)
                    siglongjmp(target, 1);
                },
                {.isAudit = true})
                .ending,
            Ending::Returned);
}

MACHINE_TEST(Chance, FollowsTheVariation) {
  const std::vector<long (*)()> sources = {
      [] { return static_cast<long>(SUBJECT(rand)()); },
      [] { return std::time(nullptr) / 86400; },
      [] { return std::chrono::steady_clock::now().time_since_epoch().count(); },
      [] { return std::clock(); },
      [] { return static_cast<long>(::getpid()); },
      [] { return static_cast<long>(::isatty(STDOUT_FILENO)); },
      [] { return SUBJECT(srand)(std::time(nullptr)), static_cast<long>(SUBJECT(rand)()); },
      [] {
        const std::time_t epoch = 0;
        return static_cast<long>(SUBJECT(localtime)(&epoch)->tm_mday);
      },
  };
  for (const auto &source : sources) {
    SCOPED_TRACE(&source - sources.data());
    const long lowest = valueOf(source, kLowest);
    EXPECT_EQ(effects(), UsedChance);
    EXPECT_NE(valueOf(source, kHighest), lowest);
    EXPECT_EQ(valueOf(source, kLowest), lowest);
  }
  EXPECT_EQ(valueOf(sources[0], kLowest), 0);
  EXPECT_EQ(valueOf(sources[0], kHighest), RAND_MAX);
}

MACHINE_TEST(Chance, IsNotUsedAfterAFixedSeed) {
  EXPECT_EQ(valueOf([] { return SUBJECT(srand)(1), SUBJECT(rand)(); }, kLowest), 1804289383);
  EXPECT_EQ(effects(), 0);
}

MACHINE_TEST(Chance, IsNotUsedByUniversalTime) {
  const std::time_t epoch = 0;
  EXPECT_EQ(valueOf([&] { return std::gmtime(&epoch)->tm_year; }), 70);
  EXPECT_EQ(effects(), 0);
}

MACHINE_TEST(Time, PassesWithoutWaiting) {
  EXPECT_GE(valueOf([] {
              const auto start = std::chrono::steady_clock::now();
              std::this_thread::sleep_for(15ms);
              return std::chrono::steady_clock::now() - start;
            }),
            15ms);
  EXPECT_EQ(endingOf([] { ::usleep(15'000), ::usleep(15'000); }), Ending::OutOfFuel);
  EXPECT_EQ(endingOf([] { ::sleep(100'000); }), Ending::OutOfFuel);
  EXPECT_EQ(endingOf([] {
              std::mutex mutex;
              std::unique_lock lock(mutex);
              std::condition_variable().wait_for(lock, 1ms);
              mutex.lock();
            }),
            Ending::OutOfFuel);
}

MACHINE_TEST(Process, ChangesAreNotedAndUndone) {
  static int caught = 0;
  EXPECT_EQ(runBody([] {
              std::signal(SIGINT, [](int signal) { caught = signal; }), SUBJECT(raise)(SIGINT);
            }).effects,
            ChangedProcess);
  EXPECT_EQ(caught, SIGINT);
  EXPECT_EQ(endingOf([] { SUBJECT(raise)(SIGINT); }), Ending::Aborted);

  EXPECT_EQ(valueOf([] { return SUBJECT(setenv)("PATH", "x", 1), *SUBJECT(getenv)("PATH"); }), 'x');
  EXPECT_EQ(effects(), ChangedProcess);
  EXPECT_EQ(valueOf([] { return SUBJECT(getenv)("PATH"); }), nullptr);
  EXPECT_EQ(effects(), UsedChance);

  EXPECT_EQ(runBody([] { std::fesetround(FE_UPWARD), errno = EDOM; }).effects, ChangedProcess);
  EXPECT_EQ(valueOf([] { return std::pair(std::fegetround(), errno); }), std::pair(FE_TONEAREST, 0));
}

MACHINE_TEST(Threads, StartOnlyWhereAllowed) {
  const auto work = [] {
    const auto churn = [] {
      for (int count = 0; count < 10'000; ++count)
        delete new int;
    };
    std::thread([] {
      for (;;)
        std::this_thread::sleep_for(1ms), delete new int;
    }).detach();
    std::thread other(churn);
    churn();
    other.join();
  };
  EXPECT_EQ(endingOf(work), Ending::StartedThread);
  const RunResult result = runBody(work, {.allowsThreads = true});
  EXPECT_EQ(result.ending, Ending::Returned);
  EXPECT_EQ(result.effects, UsedChance);
  EXPECT_GT(blocks().size(), 20'000U);
  EXPECT_LE(liveBlockCount(), 2U);
}

TEST(Threads, AreMonitoredAndEndTheProcess) {
  const auto scenario = [] {
    runBody([] { std::thread([] { ::socket(AF_INET, SOCK_STREAM, 0); }).join(); }, {.allowsThreads = true});
  };
  EXPECT_EQ(runOnMachine(scenario).signal, SIGABRT);
}

} // namespace
} // namespace allele::probes

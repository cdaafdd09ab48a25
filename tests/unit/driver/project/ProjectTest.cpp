#include "driver/project/Errors.h"
#include "driver/project/Flags.h"
#include "driver/project/Jobs.h"

#include <gmock/gmock.h>

#include <csignal>

namespace allele::project {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Flags, LeaveOutWhatFightsTheInstrumentation) {
  const Flags flags = sortFlags({"-fsanitize=address", "--coverage", "-Werror=format", "-O3", "-o", "a.o",
                                 "-c", "-MF", "a.d", "-DKEPT", "-flto"});
  EXPECT_THAT(flags.c, ElementsAre("-DKEPT"));
  EXPECT_THAT(flags.link, IsEmpty());
}

TEST(Flags, GiveEachLanguageItsOwnStandard) {
  const Flags flags = sortFlags({"-std=gnu89", "-std=c++17"});
  EXPECT_THAT(flags.c, ElementsAre("-std=gnu89"));
  EXPECT_THAT(flags.cxx, ElementsAre("-std=c++17"));
}

TEST(Flags, NeverReadAValueAsAFlag) {
  EXPECT_THAT(sortFlags({"-I", "-Odd", "-include", "x.a"}).cxx, ElementsAre("-I", "-Odd", "-include", "x.a"));
  EXPECT_THROW(sortFlags({"-I"}), InputError);
}

TEST(Flags, SendLibrariesToTheLinkWithAbsolutePaths) {
  const Flags flags = sortFlags({"-L", "/a/../b c", "-l", "z", "-pthread", "libx.a"});
  EXPECT_THAT(flags.c, ElementsAre("-pthread"));
  EXPECT_THAT(flags.link, ElementsAre("-L/b c", "-Wl,-rpath,/b c", "-lz", "-pthread",
                                      std::filesystem::absolute("libx.a").string()));
}

TEST(Flags, TakeTheLanguageFromDashX) {
  EXPECT_EQ(sortFlags({"-xc++"}).language, Language::Cxx);
  EXPECT_THROW(sortFlags({"-x", "objective-c"}), InputError);
}

TEST(Flags, LeaveOutWhatOnlyGccKnows) {
  const Flags flags = sortFlags({"-fconserve-stack", "-c", "a.c", "-o", "out/a.o", "-DKEPT"}, "/build");
  EXPECT_THAT(flags.c, ElementsAre("-DKEPT"));
  EXPECT_THAT(flags.unknown, ElementsAre("-fconserve-stack"));
  EXPECT_THAT(flags.inputs, ElementsAre("/build/a.c"));
  EXPECT_EQ(flags.output, "/build/out/a.o");
}

TEST(Flags, IncludeAPrecompiledHeaderAsText) {
  EXPECT_THAT(
      sortFlags({"-Xclang", "-include-pch", "-Xclang", "a.pch", "-Xclang", "-include", "-Xclang", "a.h"}).c,
      ElementsAre("-Xclang", "-include", "-Xclang", "a.h"));
}

os::Command shell(const std::string &script) {
  return {.arguments = {"sh", "-c", script}};
}

TEST(Jobs, GiveResultsInTheOrderOfTheCommands) {
  const auto results = runAll({shell("sleep 0.05; exit 1"), shell("exit 2"), shell("exit 3")}, 2);
  const auto status = [](int expected) { return testing::Field(&os::ProcessResult::status, expected); };
  EXPECT_THAT(results, ElementsAre(status(1), status(2), status(3)));
}

/// Exits with the program's status, or with 100 and the signal if it is interrupted.
void finish(const std::string &script) try {
  std::signal(SIGINT, SIG_DFL); // a shell ignores it in what it starts in the background
  catchStopSignals();
  std::exit(runFinishing(shell(script)).status);
} catch (const Interrupted &request) {
  std::exit(100 + request.signal);
}

TEST(JobsDeathTest, LetAProgramFinishAfterOneInterrupt) {
  EXPECT_EXIT(finish("trap 'exit 7' INT; kill -INT $PPID; for i in $(seq 500); do sleep 0.02; done"),
              testing::ExitedWithCode(7), "");
}

TEST(JobsDeathTest, StopAtOnceWhenTerminated) {
  EXPECT_EXIT(finish("kill -TERM $PPID; exec sleep 10"), testing::ExitedWithCode(100 + SIGTERM), "");
}

} // namespace
} // namespace allele::project

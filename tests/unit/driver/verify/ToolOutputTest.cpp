#include "driver/verify/Blame.h"
#include "driver/verify/Coverage.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

namespace allele::verify {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const std::vector<TestPlace> kPlaces = {
    {"A.One", "/s/a.c", 4, 8}, {"A.Two", "/s/a.c", 10, 12}, {"B.One", "/s/b.c", 4, 8}};

TEST(BlameBuild, FollowsAnErrorInAHeaderToTheTestThatCausedIt) {
  const std::string log = "In file included from /s/a.c:1:\n"
                          "/x.h:5:1: error: no member named 'size'\n"
                          "    5 | puts(\"error: /s/b.c:5: note: \");\n"
                          "/s/a.c:11:3: note: in instantiation of 'f<int>' requested here\n";
  EXPECT_THAT(blameBuild(log, kPlaces),
              ElementsAre(Pair("A.Two", "does not compile: no member named 'size'")));
}

TEST(BlameBuild, BlamesAWholeFileForAnErrorOutsideItsTests) {
  EXPECT_THAT(blameBuild("In file included from /s/a.c:1:\n/x.h:5:1: error: bad\n", kPlaces),
              ElementsAre(Pair("A.One", _), Pair("A.Two", _)));
  EXPECT_TRUE(blameBuild("/subject.c:5:1: error: bad\n", kPlaces).empty());
}

TEST(BlameBuild, FindsTheTestsThatUseAnUndefinedSymbol) {
  const std::string log = "/usr/bin/ld: a.o: in function `A_Two_Test::TestBody()':\n"
                          "a.c:(.text+0x1): undefined reference to `f()'\n"
                          "/usr/bin/ld: b.o: in function `B_One_Test':\n"
                          "b.c:(.text+0x1): undefined reference to `g'\n";
  EXPECT_THAT(blameBuild(log, kPlaces),
              ElementsAre(Pair("A.Two", HasSubstr("`f()'")), Pair("B.One", HasSubstr("`g'"))));
}

/// Stands in for a GoogleTest program whose tests do what their names start with.
os::ProcessResult simulate(const Names &tests) {
  os::ProcessResult result;
  int halves = 0;
  for (const std::string &test : tests) {
    result.output += "[ RUN      ] " + test + "\n";
    if (test.starts_with("Exits"))
      return result;
    if (test.starts_with("Crashes"))
      return {.status = 1, .output = result.output + "SUMMARY: AddressSanitizer: SEGV in f\n"};
    result.status |= test.starts_with("Fails") ? 1 : 0;
    result.output += (test.starts_with("Fails") ? "[  FAILED  ] " : "[       OK ] ") + test + " (0 ms)\n";
    halves += test.starts_with("Leaks") ? 2 : test.starts_with("HalfLeaks") ? 1 : 0;
  }
  result.output += "[==========] Done\n";
  return halves < 2 ? result
                    : os::ProcessResult{.status = 23, .output = result.output + "ERROR: LeakSanitizer: "};
}

TEST(BlameRun, GivesEachReason) {
  EXPECT_THAT(blameRun({"Leaks", "Passes", "Exits", "Fails", "Crashes"}, simulate),
              ElementsAre(Pair("Crashes", "trips a sanitizer: SEGV"),
                          Pair("Exits", "ends its program: exit status 0"),
                          Pair("Fails", "fails an assertion"), Pair("Leaks", "trips a sanitizer: leak")));
}

TEST(BlameRun, BlamesExactlyTheGuilty) {
  const Names kinds = {"Exits", "Crashes", "Fails", "Leaks"};
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    Names tests;
    std::set<std::string> guilty;
    for (unsigned count = random() % 40; count > 0; --count) {
      const bool isGuilty = random() % 5 == 0;
      tests.push_back((isGuilty ? kinds[random() % kinds.size()] : "Passes") + std::to_string(count));
      if (isGuilty)
        guilty.insert(tests.back());
    }
    std::set<std::string> blamed;
    for (const auto &[test, reason] : blameRun(tests, simulate))
      blamed.insert(test);
    EXPECT_EQ(blamed, guilty);
  }
}

TEST(BlameRun, DropsOneOfTwoTestsThatFailOnlyTogether) {
  EXPECT_THAT(blameRun({"HalfLeaks1", "Passes1", "Passes2", "HalfLeaks2", "Passes3"}, simulate),
              ElementsAre(Pair("HalfLeaks2", _)));
}

TEST(BlameRun, SaysSoIfTheProgramFailsWithNoTest) {
  const auto broken = [](const Names &) { return os::ProcessResult{.status = 1}; };
  EXPECT_THAT(blameRun({"Passes"}, broken),
              ElementsAre(Pair("Passes", HasSubstr("before or after all tests"))));
}

} // namespace
} // namespace allele::verify

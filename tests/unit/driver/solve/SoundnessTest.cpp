// Every verdict on random functions, against running each on all of its inputs.
#include "driver/solve/Checker.h"
#include "runtime/os/Files.h"
#include "runtime/os/Process.h"
#include "runtime/os/TemporaryFolder.h"
#include "tests/unit/driver/solve/RandomCode.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <span>

namespace allele::solve {
namespace {

using solving::Script;
using solving::Verdict;

constexpr const char *kClang = ALLELE_LLVM_ROOT "/bin/clang";
constexpr std::size_t kFunctions = 16;
constexpr std::uint32_t kCountersApart = 1000;

Script callOf(std::uint32_t function) {
  using Action = Script::Action;
  return {.steps = {{.action = Action::Object, .bytes = std::string(1, '\0')},
                    {.action = Action::Object, .bytes = std::string(1, '\0')},
                    {.action = Action::Object, .bytes = std::string(16, '\0')},
                    {.action = Action::Store, .from = 0, .to = 2},
                    {.action = Action::Offset, .from = 2, .offset = 8},
                    {.action = Action::Store, .from = 1, .to = 4},
                    {.action = Action::Call, .from = 2, .to = 2, .thunk = function}},
          .inputs = {{.object = 0, .size = 1}, {.object = 1, .size = 1, .isSigned = true}}};
}

class Soundness : public testing::TestWithParam<int> {
protected:
  void SetUp() override {
    const std::string source = folder.path() / "code.c";
    os::writeFile(source, code.text());
    const auto compile = [&](std::vector<std::string> words) {
      words.insert(words.begin(), {kClang, "-w", "-fwrapv", "-fno-strict-aliasing", source});
      const os::ProcessResult result = os::run({.arguments = words});
      EXPECT_TRUE(result.succeeded()) << result.errors;
      return result.output;
    };
    const std::string library = folder.path() / "code.so";
    compile({"-DNATIVE", "-shared", "-fPIC", "-lm", "-o", library});
    runFunction = reinterpret_cast<decltype(runFunction)>(dlsym(dlopen(library.c_str(), RTLD_NOW), "run"));
    ASSERT_NE(runFunction, nullptr);
    solving::Subject::Unit unit{
        .bitcode = compile({"-O1", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "-o", "-"})};
    for (std::uint32_t function = 0; function < kFunctions; ++function)
      unit.firstCounters.push_back(function * kCountersApart);
    checker.emplace(solving::Subject{.units = {unit}});
  }

  /// The counters that these inputs reach, or else any inputs.
  std::vector<bool> reached(std::uint32_t function, std::span<const std::uint64_t> inputs = {}) const {
    const std::span counters(runFunction(function, 0, 0), code.counterCounts()[function]);
    std::ranges::fill(counters, 0);
    if (!inputs.empty())
      runFunction(function, inputs[0], inputs[1]);
    for (unsigned both = 0; both < 1 << 16 && inputs.empty(); ++both)
      runFunction(function, both >> 8, both);
    return {counters.begin(), counters.end()};
  }

  std::vector<solving::Result> ask(std::uint32_t function, solving::Effort effort,
                                   std::optional<Script> script = {}) {
    solving::Query query{.script = std::move(script), .root = function * kCountersApart, .effort = effort};
    for (std::uint32_t counter = 0; counter < code.counterCounts()[function]; ++counter)
      query.claims.push_back({.counter = query.root + counter});
    return checker->answer(query).results;
  }

  RandomCode code{static_cast<std::uint64_t>(GetParam()), kFunctions};
  os::TemporaryFolder folder;
  char *(*runFunction)(std::uint32_t, std::uint8_t, std::uint8_t) = nullptr;
  std::optional<Checker> checker;
};

TEST_P(Soundness, NoInputReachesWhatIsProvedUnreachable) {
  int proofs = 0;
  for (std::uint32_t function = 0; function < kFunctions; ++function) {
    const std::vector<bool> truth = reached(function);
    // From no unrolling and too few instructions to follow anything, up to all loops in full.
    for (const solving::Effort effort :
         {solving::Effort{0, 0, 50, 10, 60'000}, solving::Effort{0, 2, 10'000, 260, 60'000},
          solving::Effort{4, 4, 10'000, 8000, 60'000}}) {
      const std::vector<solving::Result> results = ask(function, effort);
      for (std::size_t counter = 0; counter < truth.size(); ++counter)
        if (results[counter].verdict == Verdict::Proved) {
          ++proofs;
          EXPECT_FALSE(truth[counter])
              << "counter " << counter << " of function " << function << ", unrolling " << effort.unrolling;
        }
    }
  }
  RecordProperty("proofs", proofs);
  EXPECT_GE(proofs, 30);
}

TEST_P(Soundness, ACounterexampleReachesItsGoalAndOneIsFoundIfAnyExists) {
  int counterexamples = 0;
  int denials = 0;
  for (std::uint32_t function = 0; function < kFunctions; ++function) {
    const std::vector<bool> truth = reached(function);
    const std::vector<solving::Result> results = ask(function, {16, 8, 10'000, 0, 100'000}, callOf(function));
    for (std::size_t counter = 0; counter < truth.size(); ++counter) {
      SCOPED_TRACE(testing::Message() << "counter " << counter << " of function " << function);
      if (results[counter].verdict == Verdict::Broken) {
        ++counterexamples;
        EXPECT_TRUE(reached(function, results[counter].inputs)[counter]);
      } else if (results[counter].verdict == Verdict::Undecided) {
        ++denials;
        EXPECT_FALSE(truth[counter]);
      }
    }
  }
  RecordProperty("counterexamples", counterexamples);
  RecordProperty("denials", denials);
  EXPECT_GE(counterexamples, 50);
  EXPECT_GE(denials, 5);
}

/// ALLELE_SOUNDNESS_SEEDS asks for a longer run.
int seedCount() {
  const char *count = std::getenv("ALLELE_SOUNDNESS_SEEDS");
  return count ? std::stoi(count) : 1;
}

INSTANTIATE_TEST_SUITE_P(Seeds, Soundness, testing::Range(0, seedCount()));

} // namespace
} // namespace allele::solve

// Tests whose body runs in a sandboxed child that has become a machine.
#pragma once

#include "runtime/os/Process.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/TemporaryFolder.h"
#include "runtime/probes/Machine.h"

#include <gmock/gmock.h>
#include <iostream>

/// What the pass makes of the subject's use of a libc function.
#define SUBJECT(NAME) (reinterpret_cast<decltype(::NAME) *>(intercepted::NAME))

namespace intercepted {
// NOLINTBEGIN(readability-identifier-naming)
#define ALLELE_INTERCEPTED(NAME) void NAME() asm("__allele_" #NAME);
#include "runtime/abi/Intercepted.def"
// NOLINTEND(readability-identifier-naming)
} // namespace intercepted

namespace allele::probes {

inline constexpr std::int64_t kFuel = 1'000'000;

inline os::ProcessResult runOnMachine(const std::function<void()> &scenario, const AlleleUnit &unit = {}) {
  const os::TemporaryFolder scratch;
  return os::Process::fork([&] {
           os::enterSandbox(os::SandboxProfile::Worker, std::array{scratch.path()});
           const auto work = [](const RunResult &constructors, void *context) {
             ASSERT_EQ(constructors.ending, Ending::Returned);
             (*static_cast<std::function<void()> *>(context))();
           };
           start({&unit, 1}, scratch.path(), work, const_cast<std::function<void()> *>(&scenario));
           // Standard output now leads nowhere.
           const testing::TestResult &result =
               *testing::UnitTest::GetInstance()->current_test_info()->result();
           for (int index = 0; index < result.total_part_count(); ++index)
             std::cerr << result.GetTestPartResult(index);
           return result.Failed() ? 1 : 0;
         })
      .wait();
}

template <typename Body>
RunResult runBody(Body body, RunOptions options = {}) {
  options.fuel = kFuel;
  return run(options, [](void *context) { (*static_cast<Body *>(context))(); }, static_cast<void *>(&body));
}

template <typename Body>
Ending endingOf(Body body) {
  return runBody(body).ending;
}

/// What `body` returns, which must not be on the subject's heap.
template <typename Body>
auto valueOf(Body body, RunOptions options = {}) {
  decltype(body()) value = {};
  EXPECT_EQ(runBody([&] { value = body(); }, options).ending, Ending::Returned);
  return value;
}

} // namespace allele::probes

#define MACHINE_TEST(SUITE, NAME, ...)                                                                       \
  void scenario##SUITE##NAME();                                                                              \
  TEST(SUITE, NAME) {                                                                                        \
    EXPECT_EQ(runOnMachine(scenario##SUITE##NAME __VA_OPT__(, ) __VA_ARGS__).describe(), "exit status 0");   \
  }                                                                                                          \
  void scenario##SUITE##NAME()

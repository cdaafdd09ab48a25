#include "runtime/app/ForkingRunner.h"

#include "runtime/os/Channel.h"
#include "runtime/os/Files.h"
#include "runtime/os/Process.h"

#include <csignal>
#include <unistd.h>

namespace allele::app {
namespace {

constexpr std::uint64_t kCostOfFork = 1'000'000;
/// Threads can deadlock, which burns no fuel.
constexpr unsigned kSecondsForFork = 1;
constexpr std::uint64_t kCostOfLostFork = 100 * kCostOfFork;

} // namespace

const sequence::Execution &ForkingRunner::run(const sequence::Test &test, sequence::Depth depth,
                                              std::uint32_t variation) {
  const sequence::Execution &attempt = executor_.run(test, depth, variation);
  if (!attempt.effects.startedThread) [[likely]]
    return attempt;
  const std::optional<std::string> message = runInFork(test, depth, variation);
  os::emptyFolder(".");
  costOfForks_ += message ? kCostOfFork : kCostOfLostFork;
  if (!message)
    return attempt;
  forked_ = decode<ForkedRun>(*message);
  forked_.execution.counters = forked_.counters;
  forked_.execution.distances = forked_.distances;
  forked_.execution.comparisons = forked_.comparisons;
  return forked_.execution;
}

std::optional<std::string> ForkingRunner::runInFork(const sequence::Test &test, sequence::Depth depth,
                                                    std::uint32_t variation) {
  auto ends = os::Channel::makePair();
  os::Process child = os::Process::fork([&] {
    std::signal(SIGALRM, SIG_DFL);
    alarm(kSecondsForFork);
    executor_.allowThreads();
    const sequence::Execution &execution = executor_.run(test, depth, variation);
    ends.second.send(encode(ForkedRun{execution,
                                      {execution.counters.begin(), execution.counters.end()},
                                      {execution.distances.begin(), execution.distances.end()},
                                      {execution.comparisons.begin(), execution.comparisons.end()}}));
    _exit(0); // without touching a stream, whose lock a thread may hold
    return 0;
  });
  ends.second.close();
  std::optional<std::string> message = ends.first.receive();
  child.wait();
  return message;
}

} // namespace allele::app

#include "runtime/app/Worker.h"

#include "runtime/app/ForkingRunner.h"
#include "runtime/exec/Image.h"
#include "runtime/os/Files.h"
#include "runtime/os/Sandbox.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace allele::app {
namespace {

using namespace std::chrono_literals;

/// A worker ends a test that loops within milliseconds. This is for one that blocks, or that it has been
/// damaged by.
constexpr auto kPatience = 4s;
constexpr auto kPatienceAtStart = 30s;

struct Child {
  const model::Program &program;
  exec::Monitor *monitor;
  const Worker::Job &job;
  os::Channel &supervisor;
  Gauges &gauges;
};

void work(const probes::RunResult &constructors, void *context) {
  const Child &child = *static_cast<Child *>(context);
  if (constructors.ending == probes::Ending::Returned) {
    // What libc says as a damaged worker dies is of no use to anyone.
    const os::Descriptor nowhere(open("/dev/null", O_WRONLY));
    dup2(nowhere.number(), STDERR_FILENO);
    exec::Executor executor(child.program, child.monitor, child.gauges.executions);
    ForkingRunner runner(executor);
    child.job(runner, child.supervisor, child.gauges);
  } else {
    exec::describe(constructors).copy(child.gauges.startFailure.data(), child.gauges.startFailure.size() - 1);
  }
  _exit(0);
}

} // namespace

void Worker::start(const Job &job) {
  stop();
  os::emptyFolder(scratch_.path());
  auto ends = os::Channel::makePair();
  process_ = os::Process::fork([&] {
    ends.first.close();
    // Ctrl-C reaches the whole process group, and it is the supervisor that decides what follows.
    std::signal(SIGINT, SIG_IGN);
    if (isSandboxed_)
      os::enterSandbox(os::SandboxProfile::Worker, std::array{scratch_.path()});
    Child child{program_, monitor_, job, ends.second, *gauges_};
    probes::start(exec::embeddedUnits(), scratch_.path(), work, &child);
    return 0;
  });
  channel_ = std::move(ends.first);
  executionsSeen_ = gauges_->executions;
  excuse();
}

void Worker::checkConstructors() const {
  const std::string failure(gauges_->startFailure.begin(), std::ranges::find(gauges_->startFailure, '\0'));
  if (!failure.empty())
    throw std::runtime_error("the subject's static constructors do not finish: " + failure);
}

void Worker::excuse() {
  stuckAt_ = Clock::now() + kPatienceAtStart;
}

void Worker::stop() {
  process_.reset();
  channel_.close();
}

bool Worker::isStuck() {
  const std::uint64_t executions = gauges_->executions;
  if (std::exchange(executionsSeen_, executions) != executions)
    stuckAt_ = Clock::now() + kPatience;
  return Clock::now() > stuckAt_;
}

} // namespace allele::app

// A disposable child process: the only kind that runs subject code.
#pragma once

#include "runtime/app/Messages.h"
#include "runtime/exec/Monitor.h"
#include "runtime/os/Channel.h"
#include "runtime/os/Process.h"
#include "runtime/os/SharedMemory.h"
#include "runtime/os/TemporaryFolder.h"
#include "runtime/sequence/Runner.h"

#include <chrono>
#include <functional>

namespace allele::app {

using Clock = std::chrono::steady_clock;

/// The supervisor's end. It lasts over any number of processes, which share its folder and its gauges.
class Worker {
public:
  /// Runs in the child, sandboxed, after the subject's static constructors.
  using Job = std::function<void(sequence::Runner &runner, os::Channel &supervisor, Gauges &gauges)>;

  /// The monitor may be null.
  Worker(const model::Program &program, exec::Monitor *monitor, bool isSandboxed)
      : program_(program), monitor_(monitor), isSandboxed_(isSandboxed) {}

  /// Ends the current process, if any.
  void start(const Job &job);
  /// Throws std::runtime_error if a process has ended because the subject's static constructors did not
  /// finish.
  void checkConstructors() const;
  void stop();
  bool isRunning() const { return process_.has_value(); }
  /// Whether it has gone so long without finishing a test that it must be stuck.
  bool isStuck();
  /// Restarts that clock, after the supervisor has kept it waiting.
  void excuse();

  os::Channel &channel() { return channel_; }
  Gauges &gauges() const { return *gauges_; }

private:
  const model::Program &program_;
  exec::Monitor *monitor_;
  bool isSandboxed_;
  os::TemporaryFolder scratch_{"allele-scratch"};
  os::SharedMemory<Gauges> gauges_;
  os::Channel channel_;
  std::optional<os::Process> process_;
  std::uint64_t executionsSeen_ = 0;
  Clock::time_point stuckAt_;
};

} // namespace allele::app

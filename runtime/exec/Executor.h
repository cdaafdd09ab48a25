// Runs tests in this process.
#pragma once

#include "runtime/exec/Distances.h"
#include "runtime/exec/Monitor.h"
#include "runtime/exec/Reads.h"
#include "runtime/exec/Switches.h"
#include "runtime/probes/Machine.h"

#include <atomic>

namespace allele::exec {

/// How a run ended, for a message.
std::string describe(const probes::RunResult &result);

/// There is one per worker, made after probes::start.
class Executor : public sequence::Runner {
public:
  /// Each run adds one to `executions`, where a supervisor can see it. The monitor may be null.
  Executor(const model::Program &program, Monitor *monitor, std::atomic<std::uint64_t> &executions);

  const sequence::Execution &run(const sequence::Test &test, sequence::Depth depth,
                                 std::uint32_t variation) override;
  void watch(model::SiteId site, sequence::Watch watch, std::span<const std::int64_t> cases) override;
  void mutate(std::span<const model::GoalId> mutants, AlleleSwitch position) override {
    switches_.set(mutants, position);
  }
  void limitCost(std::uint64_t cost) override { costLimit_ = cost; }
  sequence::Binder *binder() override { return monitor_; }
  std::uint64_t executions() const override { return executions_.load(std::memory_order_relaxed); }
  std::uint64_t totalCost() const override { return totalCost_; }

  /// The next run is this process's last, and so may start threads. Until then, a run that tries is unruly.
  void allowThreads() { allowsThreads_ = true; }

private:
  const probes::RunResult &runMachine(const sequence::Test &test, sequence::Depth depth,
                                      std::uint32_t variation, CallListener *listener);
  const probes::RunResult &observe(const sequence::Test &test, std::uint32_t variation);
  void judge(const probes::RunResult &result);

  const model::Program &program_;
  Monitor *monitor_;
  std::atomic<std::uint64_t> &executions_;
  std::uint64_t totalCost_ = 0;
  std::uint64_t costLimit_ = UINT64_MAX;
  bool allowsThreads_ = false;
  Evaluator evaluator_;
  Distances distances_;
  Reads reads_;
  Switches switches_;
  sequence::Execution execution_;
};

} // namespace allele::exec

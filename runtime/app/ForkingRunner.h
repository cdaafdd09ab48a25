// A run that has started a thread cannot be abandoned or reset, so such a test gets a process of its own.
#pragma once

#include "runtime/app/Messages.h"
#include "runtime/exec/Executor.h"

namespace allele::app {

class ForkingRunner : public sequence::Runner {
public:
  explicit ForkingRunner(exec::Executor &executor) : executor_(executor) {}

  const sequence::Execution &run(const sequence::Test &test, sequence::Depth depth,
                                 std::uint32_t variation) override;
  void watch(model::SiteId site, sequence::Watch watch, std::span<const std::int64_t> cases) override {
    executor_.watch(site, watch, cases);
  }
  void mutate(std::span<const model::GoalId> mutants, AlleleSwitch position) override {
    executor_.mutate(mutants, position);
  }
  void limitCost(std::uint64_t cost) override { executor_.limitCost(cost); }
  sequence::Binder *binder() override { return executor_.binder(); }
  std::uint64_t executions() const override { return executor_.executions(); }
  std::uint64_t totalCost() const override { return executor_.totalCost() + costOfForks_; }

private:
  std::optional<std::string> runInFork(const sequence::Test &test, sequence::Depth depth,
                                       std::uint32_t variation);

  exec::Executor &executor_;
  ForkedRun forked_;
  std::uint64_t costOfForks_ = 0;
};

} // namespace allele::app

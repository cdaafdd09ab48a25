// A searching worker's life: search, report, and decide when to stop.
#pragma once

#include "runtime/app/Worker.h"
#include "runtime/search/Search.h"

namespace allele::app {

struct Budget {
  Clock::time_point start;
  std::optional<Clock::duration> time;
  std::optional<std::uint64_t> executions; // this island's share

  bool isLimited() const { return time || executions; }
  /// From 0 to 1, by whichever limit is nearer; always 0 if there is none.
  double spent(std::uint64_t executionsSoFar) const;
};

struct IslandPlan {
  search::Settings settings;
  Budget budget;
  /// How often it may ask for the encoder to be trained.
  unsigned trainings = 0;
  bool consultsSolver = false;
  bool mayCallInternals = false;
  /// What is known already, when it takes the place of a worker that died.
  std::vector<contracts::Rule> rules;
  std::vector<sequence::Witness> witnesses;
};

void runIsland(const model::Program &program, const IslandPlan &plan, sequence::Runner &runner,
               os::Channel &supervisor, Gauges &gauges);

} // namespace allele::app

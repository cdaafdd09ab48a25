// Runs allele-rank, in a process of its own so that LibTorch stays out of the subject's.
#pragma once

#include "runtime/model/Graph.h"
#include "runtime/os/Process.h"
#include "runtime/os/TemporaryFolder.h"

#include <optional>
#include <vector>

namespace allele::app {

class Ranker {
public:
  Ranker(const model::Graph &graph, std::uint64_t seed) : graph_(graph), seed_(seed) {}

  /// The variables, the best first; nothing if the ranker is still at work after `patience`. The first call
  /// starts it. If it is missing or fails, says so once, and gives an empty ranking.
  const std::optional<std::vector<model::VertexId>> &ask(std::chrono::duration<double> patience);

private:
  void advance(std::chrono::duration<double> patience);

  const model::Graph &graph_;
  std::uint64_t seed_;
  std::optional<os::TemporaryFolder> folder_;
  std::optional<os::Process> process_;
  std::optional<std::vector<model::VertexId>> ranking_;
};

} // namespace allele::app

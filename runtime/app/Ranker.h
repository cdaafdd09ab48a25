// Runs allele-rank, in a process of its own so that LibTorch stays out of the subject's.
#pragma once

#include "gnn/graph/Matrix.h"
#include "runtime/model/Graph.h"
#include "runtime/options/Choices.h"
#include "runtime/os/Process.h"
#include "runtime/os/TemporaryFolder.h"

#include <optional>
#include <vector>

namespace allele::app {

class Ranker {
public:
  Ranker(const model::Graph &graph, options::Ranking method, std::uint64_t seed)
      : graph_(graph), method_(method), seed_(seed) {}

  /// Starts a training, unless one is under way. If the ranker is missing or fails, says so once, and trains
  /// no more.
  void train(const std::vector<model::Edge> &observations);
  bool isBusy() const { return process_.has_value(); }
  /// Nothing if it is still at work after `patience`, or has failed.
  std::optional<graph::Matrix> collect(std::chrono::duration<double> patience);

private:
  void giveUp(const std::exception &error);

  const model::Graph &graph_;
  options::Ranking method_;
  std::uint64_t seed_;
  bool hasFailed_ = false;
  std::optional<os::TemporaryFolder> folder_;
  std::optional<os::Process> process_;
};

} // namespace allele::app

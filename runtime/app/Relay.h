// Exchanges tests with the other ranks of an MPI job, through allele-mpi, so that MPI stays out of the
// subject's process. With no other rank, it does nothing.
#pragma once

#include "runtime/os/Channel.h"
#include "runtime/os/Cluster.h"
#include "runtime/os/Process.h"

namespace allele::app {

class Relay {
public:
  /// Waits until every rank is ready. Throws std::runtime_error if MPI is missing or fails.
  explicit Relay(os::Rank rank);

  /// Entries of a corpus.
  void send(const std::string &entry);
  std::vector<std::string> receive();
  /// Waits for every rank to end its search, and gives what is left to receive.
  std::vector<std::string> finish(std::uint64_t executions);
  /// Known once it has finished.
  std::uint64_t othersExecutions() const { return othersExecutions_; }

private:
  void take(std::string message, std::vector<std::string> &entries);

  os::Channel channel_;
  std::optional<os::Process> process_;
  std::uint64_t othersExecutions_ = 0;
};

} // namespace allele::app

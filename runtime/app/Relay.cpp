#include "runtime/app/Relay.h"

#include "runtime/app/Tools.h"

#include <iostream>
#include <stdexcept>

namespace allele::app {

Relay::Relay(os::Rank rank) {
  if (rank.count <= 1)
    return;
  const std::filesystem::path tool = findTool("allele-mpi");
  if (tool.empty())
    throw std::runtime_error("this Allele was built without MPI, so its ranks cannot work together. Build it "
                             "with Open MPI (on Debian, libopenmpi-dev), or use --shard");
  auto ends = os::Channel::makePair();
  process_ = os::Process::start(
      {.arguments = {tool}, .inputDescriptor = ends.second.descriptor(), .output = os::Output::Inherit});
  channel_ = std::move(ends.first);
  ends.second.close();
  if (channel_.receive() != std::to_string(rank.count))
    throw std::runtime_error("MPI did not join the " + std::to_string(rank.count) +
                             " ranks. Is Open MPI installed? Under Slurm, use srun --mpi=pmix");
}

void Relay::send(const std::string &entry) {
  if (process_)
    channel_.send(entry);
}

/// A rank's last message is the number of its executions.
void Relay::take(std::string message, std::vector<std::string> &entries) {
  if (message.starts_with('{'))
    entries.push_back(std::move(message));
  else
    othersExecutions_ += std::stoull(message);
}

std::vector<std::string> Relay::receive() {
  std::vector<std::string> entries;
  while (std::optional<std::string> message = channel_.tryReceive())
    take(std::move(*message), entries);
  return entries;
}

std::vector<std::string> Relay::finish(std::uint64_t executions) {
  std::vector<std::string> entries;
  if (!process_)
    return entries;
  channel_.send(std::to_string(executions));
  channel_.send("");
  while (std::optional<std::string> message = channel_.receive())
    take(std::move(*message), entries);
  if (const os::ProcessResult result = process_->wait(); !result.succeeded())
    std::cerr << "allele: warning: allele-mpi ended with " << result.describe()
              << ", so some tests of other ranks may be missing\n";
  return entries;
}

} // namespace allele::app

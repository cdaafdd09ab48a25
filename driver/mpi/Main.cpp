// allele-mpi: passes each message from its rank's generator to those of all other ranks.
//
// Standard input is an os::Channel. The first message out is the number of ranks. An empty message in says
// that no more will come, and the program ends once every rank has said so.
#include "runtime/os/Channel.h"

#include <mpi.h>

#include <array>
#include <csignal>
#include <numeric>
#include <sstream>
#include <unistd.h>

namespace {

using namespace std::chrono_literals;
using allele::os::Channel;

constexpr auto kRound = 50ms;
/// MPI counts the bytes of all ranks together in an int.
constexpr std::size_t kMostBytesInAll = 1 << 29;

class Exchange {
public:
  Exchange() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    generator_.send(std::to_string(count_));
  }

  /// Returns whether any rank may have more.
  bool runRound() {
    listen(kRound);
    const std::size_t size =
        std::min(outgoing_.find('\n', kMostBytesInAll / count_), outgoing_.size() - 1) + 1;
    const std::string own = outgoing_.substr(0, size);
    outgoing_.erase(0, size);

    const std::array<int, 2> state = {static_cast<int>(size), !hasEnded_ || !outgoing_.empty()};
    std::vector<std::array<int, 2>> states(count_);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(state.data(), 2, MPI_INT, states.data(), 2, MPI_INT, MPI_COMM_WORLD, &request);
    await(request);
    std::vector<int> sizes;
    bool goesOn = false;
    for (const auto &[bytes, hasMore] : states) {
      sizes.push_back(bytes);
      goesOn |= hasMore != 0;
    }
    std::vector<int> starts(count_);
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    std::string all(starts.back() + sizes.back(), '\0');
    MPI_Iallgatherv(own.data(), sizes[rank_], MPI_CHAR, all.data(), sizes.data(), starts.data(), MPI_CHAR,
                    MPI_COMM_WORLD, &request);
    await(request);

    std::istringstream lines(all.erase(starts[rank_], size));
    for (std::string line; std::getline(lines, line);)
      generator_.send(line);
    return goesOn;
  }

private:
  void listen(std::chrono::microseconds pause) {
    usleep(pause.count());
    while (const std::optional<std::string> message = generator_.tryReceive()) {
      hasEnded_ |= message->empty();
      outgoing_ += message->empty() ? "" : *message + '\n';
    }
    hasEnded_ |= generator_.isEnded();
  }

  /// MPI's own wait spins, on the core that the search needs.
  void await(MPI_Request &request) {
    for (int isDone = 0; MPI_Test(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0;)
      listen(5ms);
  }

  Channel generator_{allele::os::Descriptor(STDIN_FILENO)};
  int rank_ = 0;
  int count_ = 0;
  std::string outgoing_; // a message a line
  bool hasEnded_ = false;
};

} // namespace

int main(int argc, char **argv) {
  // The generator decides what follows from these, and this process dies with it.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  MPI_Init(&argc, &argv);
  for (Exchange exchange; exchange.runRound();)
    continue;
  return MPI_Finalize();
}

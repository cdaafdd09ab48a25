#include "runtime/os/Channel.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>

namespace allele::os {
namespace {

using Length = std::uint64_t;

Length lengthAt(const char *header) {
  Length length = 0;
  std::memcpy(&length, header, sizeof length);
  return length;
}

void await(std::span<pollfd> requests, int milliseconds = -1) {
  if (::poll(requests.data(), requests.size(), milliseconds) < 0 && errno != EINTR)
    throwSystemError("cannot wait for a message");
}

} // namespace

std::pair<Channel, Channel> Channel::makePair() {
  std::array<int, 2> ends = {};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) != 0)
    throwSystemError("cannot make a channel");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::send(std::string_view message) {
  const Length length = message.size();
  std::string frame(reinterpret_cast<const char *>(&length), sizeof length);
  frame += message;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t count = ::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count >= 0) {
      rest.remove_prefix(count);
      continue;
    }
    if (errno != EAGAIN)
      return false;
    pollfd request = {socket_.number(), POLLIN | POLLOUT, 0};
    await({&request, 1});
    takeIn();
  }
  return true;
}

std::optional<std::string> Channel::receive() {
  poll(std::array{this});
  return tryReceive();
}

std::optional<std::string> Channel::tryReceive() {
  if (!hasMessage())
    takeIn();
  if (!hasMessage())
    return std::nullopt;
  std::string message = incoming_.substr(consumed_ + sizeof(Length), lengthAt(&incoming_[consumed_]));
  consumed_ += sizeof(Length) + message.size();
  return message;
}

void Channel::close() {
  *this = Channel();
}

std::vector<std::size_t> Channel::poll(std::span<Channel *const> channels,
                                       std::optional<std::chrono::milliseconds> timeout) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::vector<pollfd> requests;
  for (const Channel *channel : channels)
    requests.push_back({channel->socket_.number(), POLLIN, 0});

  // The first round does not wait, so that a channel with a backlog cannot starve the others.
  for (int patience = 0;;) {
    await(requests, patience);
    std::vector<std::size_t> ready;
    for (std::size_t index = 0; index < channels.size(); ++index) {
      Channel &channel = *channels[index];
      if (requests[index].revents != 0 && !channel.hasMessage())
        channel.takeIn();
      if (channel.isEnded_ || channel.hasMessage())
        ready.push_back(index);
    }
    patience = -1;
    if (timeout) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(*timeout - (Clock::now() - start));
      patience = static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT32_MAX));
    }
    if (!ready.empty() || patience == 0)
      return ready;
  }
}

bool Channel::hasMessage() const {
  const std::size_t available = incoming_.size() - consumed_;
  return available >= sizeof(Length) && available - sizeof(Length) >= lengthAt(&incoming_[consumed_]);
}

void Channel::takeIn() {
  incoming_.erase(0, std::exchange(consumed_, 0));
  std::array<char, 1 << 16> chunk;
  while (!isEnded_) {
    const ssize_t count = ::recv(socket_.number(), chunk.data(), chunk.size(), 0);
    if (count <= 0) {
      isEnded_ = count == 0 || errno != EAGAIN;
      return;
    }
    incoming_.append(chunk.data(), count);
    if (hasMessage())
      return;
  }
}

} // namespace allele::os

// Whole messages, both ways, between a process and its child.
#pragma once

#include "runtime/os/Descriptor.h"

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace allele::os {

/// After a fork, each side must destroy or close() the other's end, or it will never see the stream end.
class Channel {
public:
  Channel() = default;
  static std::pair<Channel, Channel> makePair();
  /// For a program that is given one end of a pair, by its descriptor.
  explicit Channel(Descriptor socket) : socket_(std::move(socket)), isEnded_(false) {}
  const Descriptor *descriptor() const { return &socket_; }

  /// Blocks until all is sent; meanwhile takes in what arrives, so two senders cannot block each other.
  /// False if the other end has gone.
  bool send(std::string_view message);
  /// Blocks. Nothing once the other end has gone and its whole messages have been received.
  std::optional<std::string> receive();
  /// Nothing if no whole message has arrived yet; isEnded() then says whether one still could.
  std::optional<std::string> tryReceive();
  bool isEnded() const { return isEnded_ && !hasMessage(); }
  void close();

  /// Waits until some channels have a whole message or have ended, and gives their indices; none on time-out.
  static std::vector<std::size_t> poll(std::span<Channel *const> channels,
                                       std::optional<std::chrono::milliseconds> timeout = {});

private:
  bool hasMessage() const;
  void takeIn();

  Descriptor socket_;
  std::string incoming_;
  std::size_t consumed_ = 0;
  bool isEnded_ = true;
};

} // namespace allele::os

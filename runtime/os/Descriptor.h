// An open file descriptor that closes with its owner.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace allele::os {

class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor &&other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor &operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  bool isOpen() const { return number_ >= 0; }
  /// The caller must close it.
  int release() { return std::exchange(number_, -1); }

  /// From the current position to the end. These two leave the cause of a failure in errno.
  std::optional<std::string> readAll() const;
  bool writeAll(std::string_view bytes) const;

private:
  int number_ = -1;
};

/// Throws std::system_error for errno, which reads "`action`: cause".
[[noreturn]] void throwSystemError(const std::string &action);

} // namespace allele::os

// An object that a process shares with the children that it forks later.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace allele::os {

/// Zeroed pages, which cost nothing until they are touched.
std::shared_ptr<void> mapSharedPages(std::size_t size);

/// `count` objects of a type that holds no pointers, default-initialised over zeroes.
template <typename T>
class SharedMemory {
  static_assert(std::is_trivially_destructible_v<T>);

public:
  explicit SharedMemory(std::size_t count = 1) : pages_(mapSharedPages(sizeof(T) * count)), count_(count) {
    std::uninitialized_default_construct_n(get(), count);
  }

  T *get() const { return static_cast<T *>(pages_.get()); }
  std::size_t size() const { return count_; }
  T &operator*() const { return *get(); }
  T *operator->() const { return get(); }
  T &operator[](std::size_t index) const { return get()[index]; }

private:
  std::shared_ptr<void> pages_;
  std::size_t count_;
};

} // namespace allele::os

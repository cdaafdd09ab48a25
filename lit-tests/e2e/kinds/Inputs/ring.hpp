#pragma once

template <class T>
class Ring {
public:
  bool push(T value) {
    if (size_ == 2)
      return false;
    items_[size_++] = value;
    return true;
  }

private:
  T items_[2] = {};
  int size_ = 0;
};

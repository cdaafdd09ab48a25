#include <stdexcept>
#include <vector>

// The operand stack of a pocket calculator.
class Stack {
public:
  explicit Stack(int capacity) : capacity_(capacity) {
    if (capacity < 1 || capacity > 16)
      throw std::invalid_argument("capacity must be 1 to 16");
  }

  int size() const { return static_cast<int>(values_.size()); }

  bool push(int value) {
    if (size() == capacity_)
      return false;
    values_.push_back(value);
    return true;
  }

  int pop() {
    if (values_.empty())
      throw std::out_of_range("the stack is empty");
    int value = values_.back();
    values_.pop_back();
    return value;
  }

  // Replaces the top two values with their result. Changes nothing if it fails.
  bool apply(char operation) {
    if (size() < 2)
      return false;
    long long left = values_[size() - 2];
    long long right = values_[size() - 1];
    long long result = 0;
    switch (operation) {
    case '+':
      result = left + right;
      break;
    case '/':
      if (right == 0)
        return false;
      result = left / right;
      break;
    default:
      return false;
    }
    if (result < -9999 || result > 9999) // the display has four digits
      return false;
    values_.pop_back();
    values_.back() = static_cast<int>(result);
    return true;
  }

private:
  int capacity_;
  std::vector<int> values_;
};

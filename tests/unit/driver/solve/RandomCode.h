// Small C functions of two bytes, with a counter on each side of each branch. None has undefined behaviour.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace allele::solve {

class RandomCode {
public:
  RandomCode(std::uint64_t seed, std::size_t functions);

  /// It has the tables of an instrumented unit. Thunk i takes an unsigned and a signed byte, makes a state of
  /// them, and calls function i. With NATIVE defined, `run(i, a, b)` does the same and gives its counters.
  const std::string &text() const { return text_; }
  const std::vector<std::uint32_t> &counterCounts() const { return counterCounts_; }

private:
  std::string function(std::size_t index);
  std::string block(unsigned depth);
  std::string statement(unsigned depth);
  std::string condition();
  std::string number(unsigned depth);
  std::string real(unsigned depth);
  std::string place();
  std::string count();
  std::string pick(const std::vector<std::string> &choices) { return choices[below(choices.size())]; }
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::mt19937_64 random_;
  std::string text_;
  std::vector<std::uint32_t> counterCounts_;
  unsigned names_ = 0;
};

} // namespace allele::solve

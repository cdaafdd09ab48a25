#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace allele::search {

/// SplitMix64 (Steele, Lea and Flood, 2014). The standard's distributions are slow, and their results differ
/// between libraries, so a seed would not repeat.
class Random {
public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  /// From 0 to `bound` - 1; 0 if `bound` is.
  std::size_t below(std::size_t bound) { return static_cast<unsigned __int128>(next()) * bound >> 64; }
  /// From 0 up to, but not including, 1.
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  /// From 0 to 2^bits - 1, with each magnitude about as likely as any other.
  std::size_t logarithmic(unsigned bits) { return below(std::size_t{1} << below(bits + 1)); }

  /// `items` must not be empty.
  template <class Range>
  auto &pick(Range &&items) {
    return std::data(items)[below(std::size(items))];
  }

private:
  std::uint64_t state_;
};

} // namespace allele::search

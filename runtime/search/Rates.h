// How often each operator gets to make a child.
#pragma once

#include "runtime/search/Random.h"

#include <array>

namespace allele::search {

enum class Operator : std::uint8_t {
  // The mutator's own.
  InsertCall,
  InsertSetting,
  Feed,
  RemoveCall,
  RepeatCalls,
  MoveCall,
  SwapCallable,
  ReplaceOperand,
  SwapOperands,
  ShrinkNumbers,
  ChangeValue,
  // Those that need a goal, a trace or a mate.
  Steer,
  CopyOperand,
  Cross,
};

constexpr std::size_t kOperatorCount = static_cast<std::size_t>(Operator::Cross) + 1;

/// Probability matching (Thierens, 2005): an operator's rate follows its recent gains for its cost, within
/// bounds of the rate that it starts with.
class Rates {
public:
  Rates();

  Operator draw(Random &random) const { return random.pick(wheel_); }
  /// One of the mutator's own, at the rates that they start with.
  static Operator drawMutation(Random &random);
  void credit(Operator used, std::uint64_t cost, bool hasGained);

private:
  void update();

  std::array<double, kOperatorCount> gains_ = {};
  std::array<double, kOperatorCount> costs_ = {};
  std::size_t children_ = 0;
  std::array<Operator, 256> wheel_ = {};
};

} // namespace allele::search

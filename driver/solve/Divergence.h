// Tells where a mutant could make a run differ from the original's.
//
// Both are run at once, with the mutant's switch as a variable. Whatever leaves the formula, such as a store,
// a call that is not followed or the next turn of a loop, must be the same with the switch on and off. Up to
// the first that is not, the two runs share all that is unknown, so one variable may stand for it in both.
#pragma once

#include "driver/solve/World.h"

namespace allele::solve {

class Divergence {
public:
  enum class Depth : bool {
    Infection, // the mutant stays off, and a breach is that it would differ on the spot
    Effects,
  };

  Divergence(World &world, std::uint32_t mutant, Depth depth)
      : world_(world), mutant_(mutant), depth_(depth) {}

  const std::vector<Breach> &breaches() const { return breaches_; }

  /// At the place of any mutant: whether it is on.
  Term ask(const Path *path, const llvm::CallBase &hook, const Term &differs);
  /// Either run must come here if the other does, and with the same values.
  void observe(const Path *path, llvm::ArrayRef<Parts> values);
  /// If both do, they must have the same values.
  void observeIfBoth(const Path *path, llvm::ArrayRef<Parts> values);
  /// A load may be made by one run alone, if both have been at that object.
  void load(const Path *path, const Term &pointer);
  /// So may a store that changes nothing.
  void store(const Path *path, const Term &pointer, llvm::Type *type, const Parts &value);

private:
  void compare(const Term &happens, llvm::ArrayRef<Parts> values, bool needsBoth);
  Term withSwitch(const Term &term, bool isOn);

  World &world_;
  std::uint32_t mutant_;
  Depth depth_;
  std::optional<Term> switch_; // once its place has been reached
  std::vector<Breach> breaches_;
  std::multimap<std::pair<ObjectId, Z3_ast>, const Path *> loads_;
  std::size_t comparisons_ = 0;
};

} // namespace allele::solve

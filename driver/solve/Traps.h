// Hears what the code does as it is unrolled, and notes where each claim would be broken.
#pragma once

#include "driver/solve/World.h"

#include <span>

namespace allele::solve {

class Traps {
public:
  /// `root` is the function that a proof starts from; null in a replay.
  Traps(World &world, std::span<const solving::Claim> claims, const llvm::Function *root);

  /// The root's blocks that can lead to a breach; nothing if any block of any function may.
  std::optional<Blocks> usefulBlocks() const;
  /// Whether the code has anything that could break the claim. If not, the claim is about something that the
  /// solver does not see, and there is no proof to be had.
  bool isAboutCode(std::size_t claim) const;
  /// False if the claim is about a counter that only unreachable blocks had.
  bool hasPlaceToBreak(std::size_t claim) const;
  bool isAboutFailures() const { return hasFailures_; }
  const std::vector<Breach> &breachesOf(std::size_t claim) const { return breaches_[claim]; }

  /// The counters from `first`, but for `spared`, count.
  void count(const Path *path, const Term &first, std::uint64_t length, std::optional<std::uint64_t> spared);
  void check(const Path *path, const llvm::Instruction &at, AlleleCheck check, const Term &passes);
  void access(const Path *path, const llvm::Instruction &at, const Term &pointer, const Term &size,
              bool isRead);
  void release(const Path *path, const llvm::Instruction &at, const Term &pointer);
  void allocate(const Path *path, const llvm::Instruction &at, const Term &pointer, const Term &block,
                bool isRepeated);
  /// A call of a function that may do anything with its pointers. `target` is given if the call is indirect.
  void pass(const Path *path, const llvm::CallBase &at, const std::optional<Term> &target,
            llvm::ArrayRef<Parts> arguments);
  /// A call that is not followed. The callee is null if it is not known.
  void skip(const Path *path, const llvm::Function *callee);
  /// The root returns, or the test is over.
  void end(const Path *path, const Parts &result);

private:
  struct Allocation {
    std::size_t claim;
    const Path *path;
    Term pointer;
    Term block;
  };

  void add(std::size_t claim, const Path *path, const Term &condition);
  /// Adds the condition to each claim that says that this line has no such failure.
  void suspect(const Path *path, const llvm::Instruction &at, model::FailureClass failure,
               llvm::function_ref<Term()> condition, AlleleCheck check = AlleleCheckOther);
  bool isOnLine(std::size_t claim, const llvm::Instruction &at) const;
  bool mayCount(const llvm::Instruction &at, std::uint32_t counter) const;

  World &world_;
  std::span<const solving::Claim> claims_;
  const llvm::Function *root_;
  std::vector<const llvm::Function *> functions_; // parallel to the claims, as are the breaches
  std::vector<std::vector<Breach>> breaches_;
  bool hasFailures_ = false;
  std::vector<Allocation> allocations_;
};

} // namespace allele::solve

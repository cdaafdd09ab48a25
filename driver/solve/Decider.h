// Decides with Z3 whether a breach can happen.
//
// It slices the formula as it goes: it starts from the condition nearest the breach, and adds only those
// others that the latest model violates. So a proof mostly needs a few conditions, which are then its reason.
#pragma once

#include "driver/solve/World.h"

#include <bitset>
#include <span>

namespace allele::solve {

/// A number that the solver may change, and its value in the test that it starts from.
struct Input {
  Term variable;
  llvm::APInt usual;
};

class Decider {
public:
  Decider(World &world, const solving::Effort &effort);
  ~Decider();
  Decider(const Decider &) = delete;
  Decider &operator=(const Decider &) = delete;

  /// Proved, Undecided or TooHard.
  solving::Result refute(std::span<const Breach> breaches);
  /// Broken, Undecided or TooHard.
  solving::Result satisfy(std::span<const Breach> breaches, std::span<const Input> inputs);
  /// In Z3's own steps.
  std::uint64_t work() const { return work_; }

private:
  /// Stands for a set of variables. Two that have one in common have a bit in common.
  using Signature = std::bitset<1024>;
  struct Constraint {
    Z3_ast formula = nullptr;
    std::uint32_t line = 0;
    bool isAssumption = false;
    bool isIncluded = false;
  };

  std::vector<Constraint> constraintsOf(const Breach &breach);
  std::vector<Z3_ast> fixOtherInputs(std::span<const Constraint> constraints, std::span<const Input> inputs);
  Z3_lbool decide(std::vector<Constraint> &constraints, std::span<const Input> inputs);
  Z3_solver quickSolver();
  Z3_lbool check(std::span<const Z3_ast> formulas, std::span<const Input> inputs);
  void setModel(Z3_model model, std::span<const Input> inputs);
  bool holds(Z3_ast formula);
  const Signature &signatureOf(Z3_ast formula);
  void abstractFarParts(Z3_ast formula);
  Z3_ast abstracted(Z3_ast formula);

  World &world_;
  Z3_context context_;
  const solving::Effort &effort_;
  Z3_solver quickSolver_ = nullptr;
  Z3_tactic blaster_ = nullptr;
  Z3_model model_ = nullptr;
  std::unordered_map<Z3_ast, Signature> signatures_;
  std::size_t variables_ = 0;
  /// Paths that no run takes, with the lines that show it.
  llvm::DenseMap<const Path *, std::vector<std::uint32_t>> deadPaths_;
  // For the breach at hand: the parts of the formula that are kept, and those that variables stand in for.
  llvm::DenseSet<Z3_ast> visited_;
  std::uint32_t keptSize_ = 0;
  std::vector<Z3_ast> replaced_;
  std::vector<Z3_ast> replacements_;
  bool needsBlasting_ = false;
  std::uint64_t stepsLeft_ = 0;
  std::uint64_t work_ = 0;
};

} // namespace allele::solve

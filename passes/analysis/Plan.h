// One function's goals, and where in its IR each is observed. Making a plan changes nothing.
#pragma once

#include "passes/analysis/Comparison.h"
#include "runtime/model/Code.h"

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace allele::analysis {

/// Just before an instruction, or on the way from a terminator to one of its successors.
struct Place {
  llvm::Instruction *at = nullptr;
  std::optional<unsigned> successor = std::nullopt;
};

struct Plan {
  struct Count {
    Place place;
    std::uint32_t outcome = 0;
  };
  /// A condition that no branch follows.
  struct Choice {
    llvm::Instruction *at = nullptr;
    llvm::Value *condition = nullptr;
    std::uint32_t ifTrue = 0;
    std::uint32_t ifFalse = 0;
  };
  /// To llvm-cov, taking one case covers the false side of all the others. Those outcomes are adjacent.
  struct Misses {
    Place place;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t spared = 0; // counted from `first`
  };
  /// The end of a decision, where `index` points at the number of the test vector that ran.
  struct Vectors {
    llvm::Instruction *at = nullptr;
    llvm::Value *index = nullptr;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  struct Observation {
    llvm::Instruction *at = nullptr;
    Comparison comparison;
    std::uint32_t site = 0;
    bool isCarriedOut = false; // its operands go to __allele_carried
  };

  /// A variable that only this function can reach. Each load has an outcome for each store that it may see.
  struct Local {
    std::vector<llvm::Instruction *> stores;
    std::vector<std::pair<llvm::Instruction *, std::map<std::uint32_t, std::uint32_t>>> loads;
  };
  struct Receiver {
    llvm::Instruction *at = nullptr;
    llvm::Value *object = nullptr;
    std::uint32_t outcome = 0;
  };

  /// A condition, or a switch: what a Condition vertex stands for.
  struct Condition {
    std::uint32_t outcome = 0;         // the first that it decides
    std::vector<llvm::Value *> values; // Clang emits some conditions more than once
    std::optional<model::Span> span;   // of a two-way one, or of the macro that holds it
    Place ifTrue;                      // unless no branch follows
  };

  llvm::Function *function = nullptr; // null unless model.isEmitted
  model::Function model;
  std::vector<Count> counts;
  std::vector<Choice> choices;
  std::vector<Misses> misses;
  std::vector<Vectors> vectors;
  std::vector<Observation> observations;
  std::vector<Condition> conditions;
  bool hasPaths = false;
  std::vector<Local> locals;
  std::vector<Count> accesses; // the loads and stores of all other variables
  std::vector<Receiver> receivers;
  /// For each block that writes, calls or returns: the outcomes that it is control dependent on.
  std::unordered_map<const llvm::BasicBlock *, std::vector<std::uint32_t>> controllers;

  std::uint32_t add(model::Outcome outcome) {
    model.outcomes.push_back(std::move(outcome));
    return model.outcomes.size() - 1;
  }
};

/// A plan for each function that llvm-cov would report on. Needs the IR as Clang left it, and what the front
/// end has `declared`.
std::vector<Plan> makePlans(llvm::Module &module, const model::Code &declared);

} // namespace allele::analysis

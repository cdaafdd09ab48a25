// Lets mutants choose the assertions (Fraser and Zeller, "Mutation-Driven Generation of Unit Tests and
// Oracles", 2012). A test asserts the result of its call under test, and whatever else kills a mutant that no
// test before it has.
#pragma once

#include "runtime/oracle/Assertions.h"

namespace allele::oracle {

class Sharpener {
public:
  Sharpener(const model::Program &program, sequence::Runner &runner, Assertions &assertions);

  /// Leaves its assertions as they are. Either adds the mutants that it is the first to kill to what it
  /// covers.
  void credit(sequence::ObservedTest &test);
  void sharpen(sequence::ObservedTest &test);

  bool isAlive(model::GoalId mutant) const { return std::ranges::binary_search(alive_, mutant); }
  /// Whether some assertion on the test would.
  bool couldKill(const sequence::Test &test, model::GoalId mutant);

private:
  std::vector<model::GoalId> infectedBy(const sequence::Test &test, std::span<const model::GoalId> purpose);
  void lookFurther(sequence::ObservedTest &test, std::span<const model::GoalId> survivors);
  void dropIdleInspections(sequence::ObservedTest &test);
  void bury(sequence::ObservedTest &test, std::vector<model::GoalId> killed);

  const model::Program &program_;
  Assertions &assertions_;
  mutation::Trial trial_;
  std::vector<model::GoalId> alive_; // in ascending order
  std::map<model::GoalId, std::uint32_t> escapes_;
};

} // namespace allele::oracle

#include "runtime/sequence/Suite.h"

namespace allele::sequence {

std::vector<bool> coveredBy(const model::Program &program, std::span<const ObservedTest> tests) {
  std::vector<bool> covered(program.goals.size());
  for (const ObservedTest &test : tests)
    for (const model::GoalId goal : test.covered)
      covered[model::indexOf(goal)] = true;
  return covered;
}

} // namespace allele::sequence

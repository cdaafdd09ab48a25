// Decides what a test asserts: what its calls were seen to do in every replay, and the state that they leave.
#pragma once

#include "runtime/contracts/Contracts.h"
#include "runtime/sequence/Runner.h"

#include <optional>

namespace allele::oracle {

class Assertions {
public:
  Assertions(const model::Program &program, const contracts::Contracts &contracts, sequence::Runner &runner);

  /// Nothing if the test does not pass in the same way every time. It must be normalised.
  std::optional<sequence::ObservedTest> observe(const sequence::Test &test,
                                                std::span<const model::GoalId> purpose);

  /// Fills in what holds in every replay of `observed.test`. Nothing if it does not pass in the same way each
  /// time.
  std::optional<sequence::ObservedTest> replay(sequence::ObservedTest observed);

  /// The position of the step that covers the most of `purpose` first, in the latest run, which was an
  /// observation.
  static std::size_t findFocus(const model::Program &program, const sequence::Test &test,
                               const sequence::Execution &execution, std::span<const model::GoalId> purpose);

private:
  /// A call that only looks: at an object, or at a global if there is none.
  struct Inspection {
    model::CallableId callable;
    sequence::NodeId object;
  };

  std::vector<Inspection> chooseInspections(const sequence::Test &test, std::size_t focus);
  std::vector<Inspection> inspectionsOf(const sequence::Test &test, sequence::NodeId object) const;
  std::optional<sequence::Observation> look(const sequence::Test &test, Inspection inspection,
                                            std::size_t position);
  void insert(sequence::Test &test, Inspection inspection, std::size_t position) const;

  const model::Program &program_;
  sequence::Runner &runner_;
  std::vector<model::CallableId> inspectors_;
};

} // namespace allele::oracle

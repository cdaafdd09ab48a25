// Finds what a test could assert: what its calls were seen to do in every replay, and the state that they
// leave.
#pragma once

#include "runtime/mutation/Trial.h"

#include <set>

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

  /// The same, but keeps only the essentials, and the facts about what its calls have observations of
  /// already. With no calls, it keeps what `isAll` does.
  std::optional<sequence::ObservedTest> replayAsAsserted(const sequence::ObservedTest &observed);

  /// The position of the step that covers the most of `purpose` first, in the latest run, which was an
  /// observation.
  static std::size_t findFocus(const model::Program &program, const sequence::Test &test,
                               const sequence::Execution &execution, std::span<const model::GoalId> purpose);

  /// What it asserts whatever the mutants show: the result of the call under test. With `isAll`, also what
  /// that call changes, and the results of the others.
  std::set<mutation::Sighting> essentialsOf(const sequence::ObservedTest &observed, bool isAll) const;
  static void keepOnly(sequence::ObservedTest &observed, const std::set<mutation::Sighting> &kept);
  const mutation::Inspector &inspector() const { return inspector_; }

private:
  std::vector<mutation::Inspection> chooseInspections(const sequence::Test &test, std::size_t focus);
  std::optional<sequence::Observation> look(const sequence::Test &test, mutation::Inspection inspection,
                                            std::size_t position);

  const model::Program &program_;
  sequence::Runner &runner_;
  mutation::Inspector inspector_;
};

} // namespace allele::oracle

// Shrinks a test while it keeps some property: greedy delta debugging over calls, arrays and values.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Test.h"

#include <functional>

namespace allele::sequence {

class Minimizer {
public:
  /// Says whether a candidate still has the property. It may adjust values, but not renumber nodes.
  using Predicate = std::function<bool(Test &candidate)>;

  /// Asks `holds` at most `trials` times. `test` must have the property.
  Minimizer(const model::Program &program, const Test &test, Predicate holds, std::size_t trials);

  /// Each returns whether it changed the test.
  bool removeCalls();
  bool shortenArrays(bool onlyPromising = false);
  bool simplifyValues();
  /// All of them, until none helps.
  void minimize();

  /// Normalised.
  const Test &result() const { return best_; }

private:
  template <class Edit>
  bool attempt(Edit edit);
  bool bypass(NodeId call);
  bool makePlainly(NodeId call);
  bool shorten(NodeId array);
  bool clearOperands(NodeId holder);
  bool simplifyBuffer(NodeId buffer);
  bool simplifyInteger(NodeId id, std::size_t index);
  bool simplifyReal(NodeId id, std::size_t index);
  bool simplifyEqualScalars(NodeId first);
  bool isFixedInSize(NodeId array) const;
  bool attemptValue(NodeId id, std::size_t index, Bits bits);

  const model::Program &program_;
  Test best_;
  Test candidate_;
  Predicate holds_;
  std::size_t trialsLeft_;
  bool replacesCalls_ = false;
};

} // namespace allele::sequence

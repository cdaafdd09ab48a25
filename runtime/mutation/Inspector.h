// The calls that only look: what a test can ask to show the state that its other calls leave.
#pragma once

#include "runtime/contracts/Contracts.h"

#include <algorithm>

namespace allele::mutation {

/// A look at an object, or at a global if there is none.
struct Inspection {
  model::CallableId callable;
  sequence::NodeId object;
};

class Inspector {
public:
  Inspector(const model::Program &program, const contracts::Contracts &contracts);

  /// The object may be unset.
  std::vector<Inspection> inspectionsOf(const sequence::Test &test, sequence::NodeId object) const;
  /// Of each of its objects, the latest first, and then of the globals; a few dozen at most.
  std::vector<Inspection> inspectionsOfAll(const sequence::Test &test) const;
  bool onlyLooks(model::CallableId callable) const {
    return std::ranges::binary_search(inspectors_, callable);
  }
  bool isObject(const sequence::Test &test, sequence::NodeId id) const;
  void insert(sequence::Test &test, Inspection inspection, std::size_t position) const;
  /// Where the calls that release what the test owns begin.
  std::size_t endOfWork(const sequence::Test &test) const;

private:
  const model::Program &program_;
  std::vector<model::CallableId> inspectors_;
};

} // namespace allele::mutation

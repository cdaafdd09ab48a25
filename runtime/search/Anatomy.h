#pragma once

#include "runtime/contracts/Contracts.h"

#include <vector>

namespace allele::search {

/// Where each node of a normalised test stands.
class Anatomy {
public:
  struct Place {
    sequence::NodeId holder = model::kNo<sequence::NodeId>; // the first that has it as an operand
    std::uint32_t index = 0;
    model::CallableId callable = model::kNo<model::CallableId>; // the call that it goes to in the end
    bool isPath = false;
    std::optional<std::uint32_t> counts; // the holder's operand that it is the length of
  };

  void dissect(const sequence::Test &test, const contracts::Contracts &contracts);

  const Place &placeOf(sequence::NodeId id) const { return places_[id]; }
  /// The array whose length the node holds; unset if it is not a length, or that is not an array.
  sequence::NodeId arrayCountedBy(const sequence::Test &test, sequence::NodeId id) const;
  /// After a change to the node: if it is a length, resizes its array to match.
  void follow(const model::Program &program, sequence::Test &test, sequence::NodeId id) const;
  std::size_t size() const { return places_.size(); }
  /// Scalars and Buffers.
  const std::vector<sequence::NodeId> &values() const { return values_; }
  const std::vector<sequence::NodeId> &promising() const { return promising_; }
  /// Calls, Aggregates and Lists.
  const std::vector<sequence::NodeId> &holders() const { return holders_; }

private:
  model::Table<sequence::NodeId, Place> places_;
  std::vector<sequence::NodeId> values_;
  std::vector<sequence::NodeId> promising_;
  std::vector<sequence::NodeId> holders_;
};

} // namespace allele::search

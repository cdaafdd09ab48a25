#include "runtime/search/Anatomy.h"

#include "runtime/sequence/Values.h"

namespace allele::search {

using model::isSet;
using sequence::NodeId;
using sequence::NodeKind;

void Anatomy::dissect(const sequence::Test &test, const contracts::Contracts &contracts) {
  places_.rows.assign(test.nodes.size(), {});
  values_.clear();
  promising_.clear();
  holders_.clear();
  for (const NodeId id : test.nodes.ids() | std::views::reverse) {
    const sequence::Node &node = test[id];
    const std::span<const NodeId> operands = test.operands(id);
    const std::span<const contracts::OperandRules> rules = contracts.of(node);
    const Place own = places_[id];
    for (std::uint32_t index = 0; index < operands.size(); ++index)
      if (isSet(operands[index]) && node.kind != NodeKind::End && node.kind != NodeKind::Output)
        places_[operands[index]] = {id, index, node.kind == NodeKind::Call ? node.callable : own.callable,
                                    rules.empty() ? own.isPath : rules[index].isPath,
                                    rules.empty() ? std::nullopt : rules[index].counts};

    if (node.kind == NodeKind::Scalar || node.kind == NodeKind::Buffer) {
      if (!own.isPath)
        values_.push_back(id);
      if (!own.isPath && node.isPromising)
        promising_.push_back(id);
    } else if (node.kind == NodeKind::List ||
               (!operands.empty() && (node.kind == NodeKind::Call || node.kind == NodeKind::Aggregate))) {
      holders_.push_back(id);
    }
  }
}

NodeId Anatomy::arrayCountedBy(const sequence::Test &test, NodeId id) const {
  const Place &place = places_[id];
  const NodeId array = place.counts ? test.operands(place.holder)[*place.counts] : model::kNo<NodeId>;
  const bool isArray =
      isSet(array) && (test[array].kind == NodeKind::Buffer || test[array].kind == NodeKind::List);
  return isArray ? array : model::kNo<NodeId>;
}

void Anatomy::follow(const model::Program &program, sequence::Test &test, NodeId id) const {
  const NodeId array = arrayCountedBy(test, id);
  if (!isSet(array) || (test[id].kind == NodeKind::Buffer && test[id].size == 0))
    return;
  const sequence::Bits length = sequence::scalarAt(program, test, id);
  test[id].isLength = test[array].kind == NodeKind::Buffer && length <= contracts::kMostElements;
  if (test[id].isLength)
    sequence::resizeArray(program, test, array, length);
}

} // namespace allele::search

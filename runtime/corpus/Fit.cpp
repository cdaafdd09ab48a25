#include "runtime/corpus/Fit.h"

#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::corpus {
namespace {

using model::isSet;
using model::TypeKind;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

bool isArray(const Node &node) {
  return node.kind == NodeKind::Buffer || node.kind == NodeKind::List;
}

bool provides(const model::Program &program, const Node &operand, const sequence::Referent &wanted) {
  const model::Type &type = program.types[wanted.type];
  const bool isOfType = program.baseOffset(operand.type, wanted.type).has_value();
  if (wanted.isPointer)
    return isOfType || type.kind == TypeKind::Void;
  if (type.kind == TypeKind::Array)
    return isArray(operand) && operand.type == type.element;
  return isOfType && operand.kind != NodeKind::Null && operand.kind != NodeKind::End &&
         (!isArray(operand) || operand.size != 0);
}

bool isWellFormed(const model::Program &program, const Test &test, NodeId id) {
  const Node &node = test[id];
  const model::LinkedType &type = program.types[node.type];
  const std::span<const NodeId> operands = test.operands(id);
  const auto has = [&](std::size_t count) {
    return operands.size() == count && std::ranges::all_of(operands, isSet<NodeId>);
  };
  switch (node.kind) {
  case NodeKind::Scalar:
    return has(0) && model::isScalar(type.kind);
  case NodeKind::Null:
    return has(0);
  case NodeKind::Buffer:
    return (model::isScalar(type.kind) || type.kind == TypeKind::Void) &&
           node.size % sequence::strideOf(type) == 0;
  case NodeKind::List:
    return !model::isScalar(type.kind) && type.kind != TypeKind::Void;
  case NodeKind::Aggregate:
    return type.kind == TypeKind::Struct && type.access != model::Access::None;
  case NodeKind::Container:
    return has(1) && isSet(type.builder) && isArray(test[operands[0]]) &&
           test[operands[0]].type == type.element;
  case NodeKind::End:
    return has(1) && isArray(test[operands[0]]);
  case NodeKind::Output:
    return has(2) && test[operands[0]].kind == NodeKind::Call && test[operands[1]].kind == NodeKind::List &&
           program.types[test[operands[1]].type].element == node.type;
  default:
    return has(program.callables[node.callable].parameters.size());
  }
}

bool hasFittingOperands(const model::Program &program, const Test &test, NodeId id) {
  const Node &node = test[id];
  if (node.kind != NodeKind::Call && node.kind != NodeKind::Aggregate && node.kind != NodeKind::List)
    return true;
  return std::ranges::all_of(std::views::iota(0U, node.size), [&](std::uint32_t index) {
    const NodeId operand = test.operands(id)[index];
    return !isSet(operand) || provides(program, test[operand], sequence::referentOf(program, node, index));
  });
}

bool breaksRules(const contracts::Contracts &rules, const Test &test) {
  Test obedient = test;
  rules.enforce(obedient);
  if (obedient.operandPool != test.operandPool || obedient.bytePool != test.bytePool ||
      !std::ranges::equal(obedient.nodes, test.nodes, {}, &Node::bits, &Node::bits))
    return true;
  for (const NodeId id : test.nodes.ids())
    for (std::size_t index = 0; index < rules.of(test[id]).size(); ++index)
      if (const NodeId operand = test.operands(id)[index];
          rules.of(test[id])[index].forbidsNull() && isSet(operand) && test[operand].kind == NodeKind::Null)
        return true;
  return false;
}

} // namespace

std::string findMisfit(const model::Program &program, const contracts::Contracts &rules, const Test &test) {
  for (const NodeId id : test.nodes.ids()) {
    const Node &node = test[id];
    const bool isCall = node.kind == NodeKind::Call;
    if (!isWellFormed(program, test, id) || !hasFittingOperands(program, test, id))
      return (isCall ? "the declaration of " + program.callables[node.callable].name
                     : "the type " + program.types[node.type].key) +
             " has changed";
    if (isCall && (!sequence::isVisible(program, test.home, node.callable) || rules.isSkipped(node.callable)))
      return "tests may no longer call " + program.callables[node.callable].name;
  }
  return breaksRules(rules, test) ? "it breaks one of your rules" : "";
}

} // namespace allele::corpus

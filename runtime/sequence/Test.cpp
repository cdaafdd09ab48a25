#include "runtime/sequence/Test.h"

namespace allele::sequence {
namespace {

using model::isSet;
using model::kNo;

NodeId copyInOrder(const Test &from, NodeId id, Test &to, model::Table<NodeId, NodeId> &copies) {
  if (!isSet(id))
    return id;
  if (isSet(copies[id]))
    return copies[id];
  std::vector<NodeId> operands;
  for (const NodeId operand : from.operands(id))
    operands.push_back(copyInOrder(from, operand, to, copies));
  const NodeId copy = to.add(from[id], operands);
  if (from[id].kind == NodeKind::Buffer)
    to.setBytes(copy, from.bytes(id));
  if (from[id].kind == NodeKind::Call)
    to.steps.push_back(copy);
  return copies[id] = copy;
}

} // namespace

NodeId Test::add(Node node, std::span<const NodeId> operands) {
  const NodeId id = nodes.add(node);
  setOperands(id, operands);
  return id;
}

void Test::setOperands(NodeId id, std::span<const NodeId> operands) {
  nodes[id].first = operands.empty() ? 0 : operandPool.size();
  nodes[id].size = operands.size();
  operandPool.insert(operandPool.end(), operands.begin(), operands.end());
}

void Test::setBytes(NodeId id, std::string_view bytes) {
  nodes[id].first = bytePool.size();
  nodes[id].size = bytes.size();
  bytePool.append(bytes);
}

void Test::clear() {
  nodes.rows.clear();
  operandPool.clear();
  bytePool.clear();
  steps.clear();
  home = kNo<model::UnitId>;
}

Test normalized(const Test &test) {
  Test result;
  result.home = test.home;
  model::Table<NodeId, NodeId> copies{std::vector(test.nodes.size(), kNo<NodeId>)};
  for (const NodeId step : test.steps)
    copyInOrder(test, step, result, copies);
  return result;
}

} // namespace allele::sequence

#include "runtime/sequence/Editing.h"

#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::sequence {

using model::isSet;

NodeId addCall(const model::Program &program, Test &test, model::CallableId callable,
               std::span<const NodeId> operands) {
  const model::LinkedCallable &called = program.callables[callable];
  if (called.access != model::Access::Header && !isSet(test.home))
    test.home = called.unit;
  return test.add(
      {.type = referentOf(program, called.result).type, .callable = callable, .kind = NodeKind::Call},
      operands);
}

namespace {

enum class Dependence : std::uint8_t { Unknown, No, Yes };

bool dependsOn(const Test &test, NodeId user, model::Table<NodeId, Dependence> &known) {
  if (!isSet(user))
    return false;
  if (known[user] == Dependence::Unknown) {
    const bool depends = std::ranges::any_of(test.operands(user),
                                             [&](NodeId operand) { return dependsOn(test, operand, known); });
    known[user] = depends ? Dependence::Yes : Dependence::No;
  }
  return known[user] == Dependence::Yes;
}

} // namespace

void removeCall(Test &test, NodeId call) {
  model::Table<NodeId, Dependence> known{std::vector(test.nodes.size(), Dependence::Unknown)};
  known[call] = Dependence::Yes;
  std::erase_if(test.steps, [&](NodeId step) { return dependsOn(test, step, known); });
}

std::vector<Test> splitApart(const Test &test) {
  model::Table<NodeId, NodeId> groups;
  for (const NodeId id : test.nodes.ids()) {
    groups.add(id);
    for (const NodeId operand : test.operands(id))
      if (isSet(operand))
        std::ranges::replace(groups, NodeId{groups[operand]}, id);
  }
  std::vector<Test> parts;
  for (const NodeId last : test.steps) {
    if (groups[last] != last)
      continue;
    Test part = test;
    std::erase_if(part.steps, [&](NodeId step) { return groups[step] != last; });
    parts.push_back(normalized(part));
  }
  return parts;
}

void append(Test &test, const Test &other) {
  const auto shifted = [shift = test.nodes.size()](NodeId id) {
    return isSet(id) ? static_cast<NodeId>(model::indexOf(id) + shift) : id;
  };
  for (Node node : other.nodes) {
    node.first += node.kind == NodeKind::Buffer ? test.bytePool.size() : test.operandPool.size();
    test.nodes.add(node);
  }
  test.bytePool += other.bytePool;
  std::ranges::transform(other.operandPool, std::back_inserter(test.operandPool), shifted);
  std::ranges::transform(other.steps, std::back_inserter(test.steps), shifted);
  if (isSet(other.home))
    test.home = other.home;
}

bool isVisible(const model::Program &program, model::UnitId home, model::CallableId callable) {
  const model::LinkedCallable &called = program.callables[callable];
  if (called.access == model::Access::None)
    return false;
  if (called.access == model::Access::Header || !isSet(home) || home == called.unit)
    return true;
  // An inline function needs its definition in sight; any other, only a declaration.
  const bool isInHeader = called.file != program.units[called.unit].source && !called.file.empty();
  return (isInHeader ? program.sees(home, called.file) : called.isExternal) &&
         std::ranges::any_of(called.declaredIn,
                             [&](const std::string &file) { return program.sees(home, file); });
}

bool usesInternals(const model::Program &program, const Test &test) {
  return std::ranges::any_of(test.steps, [&](NodeId step) {
    return program.callables[test[step].callable].access == model::Access::Internal;
  });
}

std::size_t readingCost(const model::Program &program, const Test &test) {
  constexpr std::size_t kPerNode = 4;
  constexpr std::size_t kPerCall = 32;
  // A test that sets the scene by hand says less about the code than one that gets there by plain calls.
  constexpr std::size_t kPerIntrusion = 128;
  std::size_t cost = test.bytePool.size() + kPerNode * test.nodes.size();
  for (const NodeId step : test.steps) {
    const model::CallableKind kind = program.callables[test[step].callable].kind;
    const bool intrudes = kind == model::CallableKind::FieldSetter ||
                          kind == model::CallableKind::GlobalSetter ||
                          kind == model::CallableKind::Environment;
    cost += intrudes ? kPerIntrusion : kPerCall;
  }
  return cost;
}

} // namespace allele::sequence

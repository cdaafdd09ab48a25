#include "runtime/contracts/Contracts.h"

#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::contracts {
namespace {

using model::isSet;
using model::kNo;
using model::TypeKind;
using sequence::Integer;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

template <class T, class Value>
bool setOnce(std::optional<T> &slot, Value value) {
  if (slot)
    return false;
  slot = static_cast<T>(value);
  return true;
}

bool raise(bool &flag) {
  return !std::exchange(flag, true);
}

/// A length may be passed by value, or as the one element behind a pointer.
bool holdsInteger(const model::Program &program, const Test &test, NodeId id) {
  if (!isSet(id))
    return false;
  const sequence::Node &node = test[id];
  const bool isCell = node.kind == NodeKind::Buffer && node.size != 0;
  return (node.kind == NodeKind::Scalar || isCell) && program.types[node.type].kind != TypeKind::Floating &&
         program.types[node.type].kind != TypeKind::Void;
}

void clamp(const model::Program &program, Test &test, NodeId id, std::optional<Integer> lowest,
           std::optional<Integer> highest) {
  if (!holdsInteger(program, test, id))
    return;
  const model::Type &type = program.types[test[id].type];
  const Integer value = sequence::toInteger(type, sequence::scalarAt(program, test, id));
  const Integer fitting = std::max(std::min(value, highest.value_or(value)),
                                   lowest.value_or(std::min(value, highest.value_or(value))));
  if (fitting != value)
    sequence::setScalarAt(program, test, id, 0, sequence::fromInteger(type, fitting));
}

} // namespace

std::optional<NodeId> asArray(const model::Program &program, Test &test, NodeId holder, std::size_t index) {
  const NodeId operand = test.operands(holder)[index];
  if (!isSet(operand))
    return std::nullopt;
  if (test[operand].kind == NodeKind::Buffer || test[operand].kind == NodeKind::List)
    return operand;
  if (test[operand].kind != NodeKind::Aggregate ||
      !sequence::referentOf(program, test[holder], index).isPointer)
    return std::nullopt;
  const NodeId list = test.add({.type = test[operand].type, .kind = NodeKind::List}, {&operand, 1});
  return test.operands(holder)[index] = list;
}

Contracts::Contracts(const model::Program &program, std::span<const Rule> rules) : program_(program) {
  for (const model::Callable &callable : program.callables) {
    const bool takesPointer = std::ranges::any_of(callable.parameters, [&](const model::Slot &parameter) {
      return program.types[parameter.type].kind == TypeKind::Pointer;
    });
    callables_.add(
        {.operands = std::vector<OperandRules>(callable.parameters.size()), .needsEnforcing = takesPointer});
  }
  for (const model::Type &type : program.types)
    types_.add({.operands = std::vector<OperandRules>(type.fields.size())});
  for (const Rule &rule : rules)
    add(rule);
}

bool Contracts::add(const Rule &rule) {
  if (!apply(rule))
    return false;
  // A larger minimum replaces the smaller one that an earlier trial found.
  std::erase_if(rules_, [&](const Rule &old) {
    return rule.kind == RuleKind::MinElements && old.origin == Origin::Trial &&
           old == Rule{rule.kind, old.origin, rule.callable, rule.type, rule.operand, old.value};
  });
  rules_.push_back(rule);
  news_.push_back(rule);
  return true;
}

bool Contracts::apply(const Rule &rule) {
  switch (rule.kind) {
  case RuleKind::Handle:
  case RuleKind::Data:
    return setOnce(types_[rule.type].use, rule.kind);
  case RuleKind::Skip:
    return raise(callables_[rule.callable].isSkipped);
  case RuleKind::ReleasedBy:
    if (isSet(callables_[rule.callable].releaser))
      return false;
    callables_[rule.callable].releaser = static_cast<model::CallableId>(rule.value);
    return true;
  default:
    if (isSet(rule.type))
      return applyToOperand(rule, types_[rule.type].operands);
    callables_[rule.callable].needsEnforcing = true;
    return applyToOperand(rule, callables_[rule.callable].operands);
  }
}

bool Contracts::applyToOperand(const Rule &rule, std::vector<OperandRules> &operands) {
  OperandRules &rules = operands[rule.operand];
  if (rules.isPlain && rule.origin != Origin::User)
    return false;
  switch (rule.kind) {
  case RuleKind::NonNull:
    return setOnce(rules.nonNull, rule.origin);
  case RuleKind::CountedBy:
    if (!setOnce(rules.countedBy, rule.value))
      return false;
    setOnce(operands[rule.value].counts, rule.operand);
    return true;
  case RuleKind::IndexedBy:
    return setOnce(rules.indexedBy, rule.value);
  case RuleKind::EndOf:
    if (!setOnce(rules.endOf, rule.value))
      return false;
    operands[rule.value].isBegin = true;
    return true;
  case RuleKind::MinElements:
    if (rule.value <= rules.minElements || rule.value > static_cast<std::int64_t>(kMostElements))
      return false;
    rules.minElements = rule.value;
    return true;
  case RuleKind::NullTerminated:
    return raise(rules.isNullTerminated);
  case RuleKind::AtLeast:
    return setOnce(rules.atLeast, rule.value);
  case RuleKind::AtMost:
    return setOnce(rules.atMost, rule.value);
  case RuleKind::Path:
    return raise(rules.isPath);
  case RuleKind::Descriptor:
    return raise(rules.isDescriptor);
  case RuleKind::Initializes: {
    TypeRules &type =
        types_[sequence::referentOf(program_, program_.callables[rule.callable].parameters[0]).type];
    if (type.use == RuleKind::Data || std::ranges::count(type.initializers, rule.callable) != 0)
      return false;
    type.initializers.push_back(rule.callable);
    return true;
  }
  default:
    return raise(rules.isPlain);
  }
}

std::span<const OperandRules> Contracts::of(const sequence::Node &holder) const {
  if (holder.kind == NodeKind::Call)
    return of(holder.callable);
  return holder.kind == NodeKind::Aggregate ? of(holder.type) : std::span<const OperandRules>();
}

void Contracts::enforce(Test &test) const {
  for (const NodeId id : test.nodes.ids()) {
    const sequence::Node &node = test[id];
    if (node.kind == NodeKind::Call ? !callables_[node.callable].needsEnforcing
                                    : node.kind != NodeKind::Aggregate)
      continue;
    const std::span<const OperandRules> rules = of(node);
    for (std::size_t index = 0; index < rules.size(); ++index)
      enforceOperand(test, id, index);
    for (std::size_t index = 0; index < rules.size(); ++index)
      if (rules[index].countedBy || rules[index].indexedBy)
        enforceLength(test, id, index);
  }
}

void Contracts::enforceOperand(Test &test, NodeId holder, std::size_t index) const {
  const OperandRules &rules = of(test[holder])[index];
  const NodeId operand = test.operands(holder)[index];
  if (rules.endOf) {
    NodeId begin = test.operands(holder)[*rules.endOf];
    // A cursor that the call moves stands for the array that it starts at.
    if (const model::TypeId element = sequence::referentOf(program_, test[holder], index).type;
        isSet(begin) && program_.types[test[begin].type].kind == model::TypeKind::Pointer &&
        program_.types[test[begin].type].element == element) {
      begin = test[begin].kind == NodeKind::List && test[begin].size != 0 ? test.operands(begin)[0]
                                                                          : model::kNo<NodeId>;
      if (!isSet(begin))
        begin = isSet(operand) && test[operand].kind == NodeKind::Null
                    ? operand
                    : test.add({.type = element, .kind = NodeKind::Null});
    }
    const bool isArray =
        isSet(begin) && (test[begin].kind == NodeKind::Buffer || test[begin].kind == NodeKind::List);
    const bool fits = isArray && isSet(operand) && test[operand].kind == NodeKind::End &&
                      test.operands(operand)[0] == begin;
    if (!fits) {
      const NodeId end =
          isArray ? test.add({.type = test[begin].type, .kind = NodeKind::End}, {&begin, 1}) : begin;
      test.operands(holder)[index] = end;
    }
  } else if (isSet(operand) && test[operand].kind == NodeKind::Scalar) {
    if (rules.atLeast || rules.atMost)
      clamp(program_, test, operand, rules.atLeast, rules.atMost);
  } else if (isSet(operand)) {
    enforceSize(test, holder, index);
  }
}

void Contracts::enforceSize(Test &test, NodeId holder, std::size_t index) const {
  const OperandRules &rules = of(test[holder])[index];
  const sequence::Node operand = test[test.operands(holder)[index]];
  const bool isCursor = rules.isBegin && program_.types[operand.type].kind == model::TypeKind::Pointer;
  // Unless something else says how far it extends, a pointer points at one thing at least.
  const bool needsOne = operand.size == 0 && !operand.isTerminated && (!rules.hasExtent() || isCursor) &&
                        (operand.kind == NodeKind::Buffer || operand.kind == NodeKind::List);
  const std::size_t least = std::max<std::size_t>(rules.minElements, needsOne);
  if (least <= (operand.kind == NodeKind::Aggregate ? 1 : 0) && !rules.isNullTerminated)
    return;
  const std::optional<NodeId> array = asArray(program_, test, holder, index);
  if (!array)
    return;
  const std::size_t count = sequence::elementCount(program_, test, *array);
  const bool lacksNull = rules.isNullTerminated && test[*array].kind == NodeKind::List &&
                         (count == 0 || isSet(test.operands(*array).back()));
  if (count + operand.isTerminated < least || lacksNull)
    sequence::resizeArray(
        program_, test, *array,
        std::max(least - std::min<std::size_t>(least, operand.isTerminated), count + lacksNull));
  if (rules.isNullTerminated && test[*array].kind == NodeKind::List)
    fillGaps(test, *array);
}

/// In an array that null ends, no other element may be null. Strings are the only ones that can be made here.
void Contracts::fillGaps(Test &test, NodeId list) const {
  const model::TypeId pointee = program_.types[test[list].type].element;
  for (std::size_t index = 0; index + 1 < test[list].size && program_.types[pointee].isCharacter; ++index) {
    const NodeId item = test.operands(list)[index];
    if (!isSet(item) || test[item].kind == NodeKind::Null) {
      const NodeId empty = test.add({.type = pointee, .kind = NodeKind::Buffer, .isTerminated = true});
      test.operands(list)[index] = empty;
    }
  }
}

void Contracts::enforceLength(Test &test, NodeId holder, std::size_t index) const {
  const std::span<const OperandRules> all = of(test[holder]);
  const OperandRules &rules = all[index];
  const NodeId array = test.operands(holder)[index];
  std::size_t count = sequence::elementCount(program_, test, array);
  count -= rules.isNullTerminated && count != 0;

  const auto ownOperand = [&](std::uint32_t which) {
    // What an earlier call returned cannot be adjusted, so it gives way to a number that can.
    const NodeId operand = test.operands(holder)[which];
    if (!isSet(operand) || test[operand].kind != NodeKind::Call)
      return operand;
    const NodeId scalar = test.add({.type = test[operand].type, .isLength = true});
    return test.operands(holder)[which] = scalar;
  };
  if (rules.indexedBy)
    clamp(program_, test, ownOperand(*rules.indexedBy), 0, static_cast<Integer>(count) - 1);
  if (!rules.countedBy)
    return;
  const NodeId length = ownOperand(*rules.countedBy);
  if (!holdsInteger(program_, test, length))
    return;

  const model::Type &type = program_.types[test[length].type];
  const Integer value = sequence::toInteger(type, sequence::scalarAt(program_, test, length));
  if (all[*rules.countedBy].counts != index) {
    // The first of the arrays that share a length sets it, and the others grow to fit.
    const auto other =
        value > static_cast<Integer>(count) ? asArray(program_, test, holder, index) : std::nullopt;
    if (other)
      sequence::resizeArray(program_, test, *other, std::min<Integer>(value, kMostElements));
    return;
  }
  const bool isDefault =
      test[holder].kind == NodeKind::Call && isSet(array) && test[array].isTerminated &&
      program_.callables[test[holder].callable].parameters[*rules.countedBy].defaultValue ==
          static_cast<std::int64_t>(value);
  const bool isNull = !isSet(array) || test[array].kind == NodeKind::Null;
  if (!test[length].isLength && (value <= static_cast<Integer>(count) || isDefault || (isNull && value == 1)))
    return;
  test[length].isLength = true;
  const sequence::Bits fitting = sequence::fromInteger(type, static_cast<Integer>(count));
  const bool overflows = sequence::toInteger(type, fitting) != static_cast<Integer>(count);
  test[length].isLength = !overflows;
  sequence::setScalarAt(program_, test, length, 0, overflows ? 0 : fitting);
}

} // namespace allele::contracts

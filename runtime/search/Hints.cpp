#include "runtime/search/Hints.h"

#include <algorithm>

namespace allele::search {
namespace {

using model::CallableId;
using model::isSet;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

constexpr NodeId kFailed = model::kNo<NodeId>;

bool isCalled(const std::string &qualified, const std::string &name) {
  return ("::" + qualified).ends_with("::" + name);
}

/// A method that is named without an object gets one from the search.
std::size_t firstGiven(const model::Callable &callable, const HintedCall &call) {
  return callable.kind == model::CallableKind::Method && !call.hasReceiver ? 1 : 0;
}

} // namespace

std::vector<CallableId> findCandidates(const model::Program &program, const HintedCall &call) {
  std::vector<CallableId> exact;
  std::vector<CallableId> longer;
  for (const CallableId id : program.callables.ids()) {
    const model::LinkedCallable &callable = program.callables[id];
    const std::size_t given = firstGiven(callable, call) + call.arguments.size();
    if (callable.access != model::Access::None && isCalled(callable.name, call.name) &&
        callable.parameters.size() >= given)
      (callable.parameters.size() == given ? exact : longer).push_back(id);
  }
  return exact.empty() ? longer : exact;
}

HintFollower::HintFollower(const model::Program &program, const contracts::Contracts &contracts,
                           const Catalog &catalog, Seeds &seeds, Random &random,
                           std::span<const HintedCalls> sequences)
    : program_(program), catalog_(catalog), random_(random),
      generator_(program, contracts, catalog, seeds, random), sequences_(sequences.begin(), sequences.end()) {
  for (const HintedCalls &calls : sequences_)
    for (const HintedCall &call : calls) {
      candidates_[&call] = findCandidates(program, call);
      std::erase_if(candidates_[&call], [&](CallableId id) { return !catalog.isUsable(id); });
    }
}

bool HintFollower::draw(Test &test) {
  test.clear();
  variables_.clear();
  return std::ranges::all_of(random_.pick(sequences_), [&](const HintedCall &call) {
    return !candidates_[&call].empty() && addCall(test, call, random_.pick(candidates_[&call]));
  });
}

bool HintFollower::addCall(Test &test, const HintedCall &call, CallableId callable) {
  generator_.begin(test, test.nodes.size(), Generator::Reuse::Always);
  const NodeId made = generator_.makeCall(callable);
  if (!isSet(made))
    return false;
  std::size_t index = firstGiven(program_.callables[callable], call);
  for (const HintedValue &value : call.arguments) {
    const sequence::Referent wanted = sequence::referentOf(program_, test[made], index);
    NodeId operand = makeOperand(test, value, wanted);
    // A variable that nothing has made stands for what the search passes where it is first used.
    const bool isNew = value.kind == HintedValue::Kind::Name && !variables_.contains(value.text);
    if (!isSet(operand) && isNew)
      operand = variables_[value.text] = test.operands(made)[index];
    if (value.kind != HintedValue::Kind::Free) {
      if (!isSet(operand))
        return false;
      test.operands(made)[index] = operand;
    }
    ++index;
  }
  // What prepares the search's own arguments would undo the user's work on theirs.
  for (const NodeId setup : generator_.prelude())
    if (random_.oneIn(2))
      test.steps.push_back(setup);
  test.steps.push_back(made);
  variables_[call.result] = made;
  return true;
}

NodeId HintFollower::makeOperand(Test &test, const HintedValue &value,
                                 const sequence::Referent &wanted) const {
  if (value.kind == HintedValue::Kind::Number)
    return makeNumber(test, value.number, wanted);
  if (value.kind == HintedValue::Kind::Text)
    return makeText(test, value.text, wanted);
  if (value.kind == HintedValue::Kind::Free)
    return kFailed;
  if (const auto variable = variables_.find(value.text); variable != variables_.end()) {
    const sequence::Node &node = test[variable->second];
    const bool isPlainData = node.kind != NodeKind::Call && node.type == wanted.type;
    return isPlainData || catalog_.provides(test, variable->second, wanted) ? variable->second : kFailed;
  }
  if (wanted.isPointer && (value.text == "NULL" || value.text == "nullptr"))
    return test.add({.type = wanted.type, .kind = NodeKind::Null});
  // C passes enumerators as integers too.
  for (const model::Type &type : program_.types)
    for (const model::Enumerator &enumerator : type.enumerators)
      if (isCalled(enumerator.spelling, value.text))
        return makeNumber(test, static_cast<long double>(enumerator.value), wanted);
  return kFailed;
}

NodeId HintFollower::makeNumber(Test &test, long double number, const sequence::Referent &wanted) const {
  const model::Type &type = program_.types[wanted.type];
  if (!model::isScalar(type.kind))
    return kFailed;
  const sequence::Bits bits =
      type.kind == TypeKind::Floating
          ? sequence::fromReal(type, number)
          : sequence::fromInteger(type,
                                  static_cast<sequence::Integer>(std::clamp(number, -0x1p126L, 0x1p126L)));
  if (!wanted.isPointer)
    return test.add({.bits = bits, .type = wanted.type});
  const NodeId cell = test.add({.type = wanted.type, .kind = NodeKind::Buffer});
  test.setBytes(cell, {reinterpret_cast<const char *>(&bits), type.size});
  return cell;
}

NodeId HintFollower::makeText(Test &test, std::string_view text, const sequence::Referent &wanted) const {
  const model::Type &type = program_.types[wanted.type];
  const bool isContainer = isSet(type.builder);
  const model::TypeId element = isContainer ? type.element : wanted.type;
  const model::Type &unit = program_.types[element];
  if ((!isContainer && !wanted.isPointer) ||
      (unit.kind != TypeKind::Void && (unit.kind != TypeKind::Integer || unit.size != 1)))
    return kFailed;
  const NodeId bytes = test.add({.type = element,
                                 .kind = NodeKind::Buffer,
                                 .isTerminated = !isContainer && unit.kind != TypeKind::Void});
  test.setBytes(bytes, text);
  return isContainer ? test.add({.type = wanted.type, .kind = NodeKind::Container}, {&bytes, 1}) : bytes;
}

} // namespace allele::search

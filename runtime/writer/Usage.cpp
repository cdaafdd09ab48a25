#include "runtime/writer/Usage.h"

#include "runtime/writer/Literals.h"
#include "runtime/writer/Words.h"

#include <algorithm>

namespace allele::writer {

using model::CallableKind;
using model::isSet;
using model::Reference;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;

namespace {

/// Whether it is made of nothing but numbers, strings and standard containers of them.
bool holdsOnlyValues(const model::Type &type) {
  static const std::set<std::string> words = {
      "std",      "string",   "wstring",   "vector",   "deque",    "list",  "set",     "map",
      "multiset", "multimap", "unordered", "optional", "pair",     "tuple", "variant", "bool",
      "char",     "short",    "int",       "long",     "unsigned", "float", "double"};
  return type.kind == TypeKind::Text ||
         (type.declarator.starts_with("std::") &&
          std::ranges::all_of(wordsOf(type.declarator),
                              [](const std::string &word) { return words.contains(word); }));
}

bool makesSubjectsObject(const model::Program &program, const model::Callable &callable) {
  return callable.kind == CallableKind::Constructor ||
         (callable.kind == CallableKind::Maker &&
          isStandard(program.types[callable.result.type], {"unique_ptr", "shared_ptr"}));
}

} // namespace

bool isStandard(const model::Type &type, std::initializer_list<std::string_view> names) {
  const Words scopes = scopesOf(type.declarator.substr(0, type.declarator.find(' ')));
  return scopes.size() == 2 && scopes[0] == "std" && std::ranges::count(names, scopes[1]) != 0;
}

bool isStringView(const model::Type &type) {
  return type.kind == TypeKind::Text && type.declarator.find("string_view") != std::string::npos;
}

bool Use::isReceiver() const {
  return callable != nullptr && index == 0 &&
         (callable->kind == CallableKind::Method || callable->kind == CallableKind::Accessor ||
          callable->kind == CallableKind::FieldSetter);
}

Usage::Usage(const model::Program &program, const Vocabulary &vocabulary,
             const sequence::ObservedTest &observed)
    : program_(program), vocabulary_(vocabulary), test_(observed.test) {
  nodes_.rows.resize(test_.nodes.size());
  for (const sequence::CallRecord &record : observed.calls) {
    nodes_[record.call].record = record;
    for (const sequence::Observation &observation : record.observations) {
      if (observation.subject != record.call)
        nodes_[observation.subject].isObservedLater = true;
      if (observation.kind == sequence::ValueKind::SameAs)
        nodes_[observation.other].isObservedLater = true;
    }
  }
  if (observed.check)
    nodes_[observed.check->object].isObservedLater = true;
  for (const NodeId id : test_.nodes.ids())
    for (std::size_t index = 0; index < test_.operands(id).size(); ++index)
      if (const NodeId operand = test_.operands(id)[index]; isSet(operand))
        nodes_[operand].uses.push_back(useOf(id, index));

  for (const NodeId id : test_.nodes.ids()) {
    const NodeKind kind = test_[id].kind;
    nodes_[id].isConstant = kind != NodeKind::Output && (kind != NodeKind::Call || isPure(id));
    if (kind == NodeKind::Call && program_.callables[test_[id].callable].kind != CallableKind::Maker)
      nodes_[id].isConstant = false;
    for (const NodeId operand : test_.operands(id))
      if (isSet(operand))
        nodes_[id].isConstant &= isConstant(operand) && (usesOf(operand).size() == 1 || isReadOnly(operand));
  }
  for (std::size_t index = nodes_.size(); index-- > 0;) {
    const auto id = static_cast<NodeId>(index);
    Facts &facts = nodes_[id];
    facts.isInline = decideInline(id);
    facts.statement = facts.isInline && !facts.uses.empty() ? nodes_[facts.uses.back().user].statement : id;
  }
}

Use Usage::useOf(NodeId user, std::size_t index) const {
  const sequence::Node &node = test_[user];
  Use use{.user = user, .index = index, .operand = test_.operands(user)[index], .type = node.type};
  if (node.kind == NodeKind::Aggregate) {
    const model::Field &field = program_.types[node.type].fields[index];
    use.type = field.type;
    use.name = field.name;
  } else if (node.kind == NodeKind::Call) {
    use.callable = &program_.callables[node.callable];
    use.type = use.slot()->type;
    use.name = use.slot()->name;
  } else if (node.kind != NodeKind::List) {
    use.passing = Passing::Part;
    return use;
  }

  const Reference reference = use.slot() != nullptr ? use.slot()->reference : Reference::None;

  if (program_.types[use.type].kind == TypeKind::Pointer)
    use.passing = Passing::Address;
  else if (reference == Reference::Rvalue)
    use.passing = Passing::RvalueReference;
  else if (reference == Reference::Lvalue)
    use.passing = use.slot()->isConst ? Passing::ConstReference : Passing::Reference;
  return use;
}

bool Usage::isReadOnly(NodeId id) const {
  return std::ranges::all_of(usesOf(id), [&](const Use &use) {
    if (use.passing == Passing::Part)
      return test_[use.user].kind == NodeKind::Container || isReadOnly(use.user);
    if (use.passing == Passing::Address)
      return program_.types[use.type].isElementConst;
    return use.passing == Passing::Copy || use.passing == Passing::ConstReference;
  });
}

bool Usage::hasDestructor(model::TypeId type) const {
  return isSet(type) && isSet(program_.types[type].destructor) && !holdsOnlyValues(program_.types[type]);
}

bool Usage::isPure(NodeId call) const {
  const model::Callable &callable = program_.callables[test_[call].callable];
  const sequence::CallRecord &record = recordOf(call);
  if (record.threw || record.exitStatus)
    return false;
  if (callable.kind == CallableKind::Maker) // it may copy or adopt an object of the subject's
    return !makesSubjectsObject(program_, callable) &&
           std::ranges::none_of(test_.operands(call), [&](NodeId operand) {
             return test_[operand].kind == NodeKind::Call && !isPure(operand);
           });
  return callable.kind == CallableKind::Accessor || callable.kind == CallableKind::GlobalGetter;
}

bool Usage::hasEffectBetween(NodeId first, NodeId last) const {
  return std::ranges::any_of(test_.steps,
                             [&](NodeId step) { return step > first && step < last && !isPure(step); });
}

/// Whether what the call returns or constructs may still refer to the argument.
bool Usage::mayKeepReference(const Use &use) const {
  const model::Slot &result = use.callable->result;
  if (makesSubjectsObject(program_, *use.callable))
    return true;
  if (!isSet(result.type))
    return false;
  const model::Type &type = program_.types[result.type];
  if (type.kind == TypeKind::Pointer)
    return type.element == use.type || isByte(program_.types[type.element]);
  return (result.reference != Reference::None && result.type == use.type) || isStringView(type) ||
         isStandard(type, {"reference_wrapper", "span"});
}

bool Usage::takesTemporary(const Use &use) const {
  if (use.isReceiver())
    return false;
  if (use.passing == Passing::ConstReference) {
    const auto prefersTemporaries = [](const model::Slot *rival) {
      return rival->reference == Reference::Rvalue;
    };
    return !mayKeepReference(use) &&
           std::ranges::none_of(vocabulary_.rivalsOf(*use.callable, use.index), prefersTemporaries);
  }
  return use.passing == Passing::Copy || use.passing == Passing::RvalueReference;
}

bool Usage::decideInlineCall(NodeId id, const Use &use) const {
  const model::Callable &callable = program_.callables[test_[id].callable];
  const sequence::CallRecord &record = recordOf(id);
  const bool isMaker = callable.kind == CallableKind::Maker;
  if (!record.observations.empty() || record.threw || record.exitStatus || use.passing == Passing::Part ||
      (!isConstant(id) && hasEffectBetween(id, nodes_[use.user].statement)))
    return false;

  const model::Type &type = program_.types[callable.result.type];
  if (callable.result.reference != Reference::None || type.kind == TypeKind::Pointer)
    return isPure(id);
  if (model::isScalar(type.kind))
    return isPure(id) && takesTemporary(use);
  // `T object(U(x));` would declare a function.
  const bool feedsConstructor = use.callable != nullptr && use.callable->kind == CallableKind::Constructor;
  if (feedsConstructor || (!isMaker && callable.kind != CallableKind::Constructor))
    return false;
  if (isMaker && isPure(id) && isStandard(type, {"optional", "pair", "tuple", "variant", "function"}))
    return takesTemporary(use);
  // A temporary would lose the copy into the parameter, and die early.
  return use.passing == Passing::Copy &&
         (!hasDestructor(callable.result.type) || (isMaker && !type.isCopyable));
}

bool Usage::decideInline(NodeId id) const {
  const sequence::Node &node = test_[id];
  const std::vector<Use> &uses = usesOf(id);
  if (node.kind == NodeKind::Null || node.kind == NodeKind::End)
    return true;
  if (node.kind == NodeKind::Call && isConstant(id) && test_.operands(id).empty() && isSet(node.type) &&
      program_.types[node.type].kind == TypeKind::Function)
    return true;
  if (isObservedLater(id) || uses.empty())
    return false;
  if (node.kind == NodeKind::Scalar)
    return std::ranges::all_of(uses, [&](const Use &use) { return takesTemporary(use); });
  if (uses.size() > 1)
    return false;

  const Use &use = uses.front();
  const model::Type &target = program_.types[use.type];
  const bool isElements = use.passing == Passing::Part && test_[use.user].kind == NodeKind::Container;
  const bool isEmbedded = use.passing == Passing::Copy && use.callable == nullptr &&
                          (target.kind == TypeKind::Array || target.kind == TypeKind::Struct);
  switch (node.kind) {
  case NodeKind::Buffer: {
    const model::Type &element = program_.types[node.type];
    const bool isLiteral = use.passing == Passing::Address && node.isTerminated && target.isElementConst &&
                           target.element == node.type &&
                           (element.isCharacter || element.kind == TypeKind::Void) &&
                           std::ranges::none_of(piecesOf(test_.bytes(id)), &Piece::isRun);
    return isElements || isEmbedded || isLiteral;
  }
  case NodeKind::List:
    return isElements || isEmbedded;
  case NodeKind::Aggregate:
    // A Sequence takes whole variables.
    return isEmbedded && std::ranges::none_of(usesOf(use.user), [&](const Use &outer) {
             return test_[outer.user].kind == NodeKind::Container;
           });
  case NodeKind::Container:
    return program_.types[node.type].kind == TypeKind::Text && takesTemporary(use);
  case NodeKind::Call:
    return decideInlineCall(id, use);
  default:
    return false;
  }
}

} // namespace allele::writer

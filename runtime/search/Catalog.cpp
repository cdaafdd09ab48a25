#include "runtime/search/Catalog.h"

#include "runtime/model/Spelling.h"
#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::search {

using model::Access;
using model::CallableId;
using model::CallableKind;
using model::TypeId;
using model::TypeKind;
using sequence::NodeKind;
using sequence::Referent;

namespace {

/// Types whose values can only come from a call, or may.
bool comesFromCalls(TypeKind kind) {
  return kind == TypeKind::Object || kind == TypeKind::Struct || kind == TypeKind::Function;
}

} // namespace

Catalog::Catalog(const model::Program &program, const contracts::Contracts &contracts, bool includesInternals)
    : program_(program), contracts_(contracts), includesInternals_(includesInternals) {
  depths_.rows.assign(program.callables.size(), kUnreachable);
  siblings_.rows.assign(program.callables.size(), nullptr);
  producers_.rows.resize(program.types.size());
  consumers_.rows.resize(program.types.size());
  changers_.rows.resize(program.types.size());
  arraySetters_.rows.resize(program.types.size());
  keyedSetters_.rows.resize(program.types.size());
  findDepths(false);
  findDepths(true);
  for (const CallableId id : program.callables.ids())
    if (isUsable(id))
      addUses(id);
}

bool Catalog::isAllowed(CallableId id) const {
  const model::LinkedCallable &callable = program_.callables[id];
  if (callable.access == Access::None || (callable.access == Access::Internal && !includesInternals_) ||
      contracts_.isSkipped(id) || callable.kind == CallableKind::Deleter)
    return false;
  if (callable.kind != CallableKind::FieldSetter && callable.kind != CallableKind::Accessor)
    return true;
  const TypeId owner = callable.parameters[0].type;
  const bool isInSight = program_.types[owner].access != Access::None &&
                         (program_.types[owner].access != Access::Internal || includesInternals_);
  return isInSight && (callable.kind != CallableKind::FieldSetter || !contracts_.isHandle(owner));
}

bool Catalog::isFillable(TypeId id) const {
  const model::LinkedType &type = program_.types[id];
  return type.kind == TypeKind::Struct && !contracts_.isHandle(id) && type.access != Access::None &&
         (type.access != Access::Internal || includesInternals_);
}

bool Catalog::provides(const sequence::Test &test, sequence::NodeId id, const Referent &wanted) const {
  const sequence::Node &node = test[id];
  if (node.type != wanted.type &&
      (program_.types[node.type].bases.empty() || !program_.baseOffset(node.type, wanted.type)))
    return false;
  if (node.kind == NodeKind::Aggregate || node.kind == NodeKind::Container)
    return true;
  if (node.kind != NodeKind::Call && node.kind != NodeKind::Output)
    return false;
  const Referent given = node.kind == NodeKind::Call
                             ? sequence::referentOf(program_, program_.callables[node.callable].result)
                             : sequence::referentOf(program_, test[test.operands(id)[1]].type);
  const model::Type &type = program_.types[wanted.type];
  if (type.kind == TypeKind::Void && !given.isPointer)
    return false;
  // Only what the test owns can be given away.
  if (!wanted.isIndirect && !type.isCopyable)
    return !given.isIndirect;
  return !given.isConst || !wanted.isWritable();
}

bool Catalog::needsProducer(TypeId id) const {
  const model::Type &type = program_.types[id];
  const bool isContainer = type.kind == TypeKind::Text || type.kind == TypeKind::Sequence;
  return isContainer ? !model::isSet(type.builder) : comesFromCalls(type.kind) && !isFillable(id);
}

std::vector<model::Skipped> Catalog::unusableFunctions() const {
  std::vector<model::Skipped> skipped;
  for (const CallableId id : program_.callables.ids()) {
    const model::LinkedCallable &callable = program_.callables[id];
    if (isUsable(id) || !model::isSet(callable.function) || callable.access > Access::Source ||
        !callable.isUnderTest || model::isImplementationDetail(callable.name))
      continue;
    std::string reason = "a rule says to skip it";
    for (const model::Slot &parameter : callable.parameters)
      if (const TypeId type = sequence::referentOf(program_, parameter).type;
          !contracts_.isSkipped(id) && needsProducer(type) && producers_[type].empty())
        reason = "no public call makes a " + model::declare(program_.types[type].declarator, "");
    skipped.push_back({callable.name, callable.file, callable.line, reason});
  }
  return skipped;
}

std::uint32_t Catalog::depthOf(CallableId id, bool settlesForNull) const {
  const model::Callable &callable = program_.callables[id];
  std::uint32_t depth = 1;
  for (std::size_t index = 0; index < callable.parameters.size(); ++index) {
    const Referent referent = sequence::referentOf(program_, callable.parameters[index]);
    if (!needsProducer(referent.type))
      continue;
    if (!producers_[referent.type].empty())
      depth = std::max(depth, producers_[referent.type].front().depth + 1);
    // Setting a field to null and nothing else only breaks things.
    else if (!settlesForNull || !referent.isPointer || contracts_.of(id)[index].forbidsNull() ||
             !isSubjects(callable.kind))
      return kUnreachable;
  }
  return depth;
}

void Catalog::findDepths(bool settlesForNull) {
  // A round sees only the producers of earlier rounds, so each type's list comes out sorted by depth.
  for (std::vector<CallableId> found = {CallableId{}}; !found.empty();) {
    found.clear();
    for (const CallableId id : program_.callables.ids()) {
      if (isUsable(id) || !isAllowed(id))
        continue;
      depths_[id] = depthOf(id, settlesForNull);
      if (isUsable(id))
        found.push_back(id);
    }
    for (const CallableId id : found)
      addProducts(id);
  }
}

void Catalog::addProducts(CallableId id) {
  const model::Callable &callable = program_.callables[id];
  const Referent result = sequence::referentOf(program_, callable.result);
  const TypeKind kind = program_.types[result.type].kind;
  if (comesFromCalls(kind) || (kind == TypeKind::Void && result.isPointer))
    addProducer(result.type, {id, std::nullopt, result.isConst, !result.isIndirect, depths_[id]});
  for (std::uint32_t index = 0; index < callable.parameters.size() && isSubjects(callable.kind); ++index) {
    const Referent cell = sequence::referentOf(program_, callable.parameters[index]);
    const Referent object = sequence::referentOf(program_, cell.type);
    if (cell.isPointer && !cell.isConst && object.isPointer &&
        comesFromCalls(program_.types[object.type].kind) && !contracts_.of(id)[index].countedBy)
      addProducer(object.type, {id, index, object.isConst, false, depths_[id]});
  }
}

void Catalog::addProducer(TypeId type, Producer producer) {
  producers_[type].push_back(producer);
  for (const model::Base &base : program_.types[type].bases)
    producers_[base.type].push_back(producer);
}

std::vector<TypeId> Catalog::signatureOf(CallableId callable) const {
  std::vector<TypeId> signature;
  for (const model::Slot &parameter : program_.callables[callable].parameters)
    signature.push_back(parameter.type);
  return signature;
}

bool Catalog::isKeyed(const model::Callable &callable) const {
  if (callable.parameters.size() < 2 ||
      (callable.parameters.size() == 2 && !sequence::referentOf(program_, callable.result).isWritable()))
    return false;
  const Referent key = sequence::referentOf(program_, callable.parameters[1]);
  const model::Type &type = program_.types[key.type];
  return !key.isWritable() && (type.kind == TypeKind::Text || (key.isPointer && type.isCharacter));
}

void Catalog::addUses(CallableId id) {
  const model::Callable &callable = program_.callables[id];
  const bool isScript =
      callable.kind == CallableKind::Script && program_.types[callable.result.type].kind == TypeKind::Void;
  if (callable.kind == CallableKind::Environment)
    environment_.emplace(callable.name, id);
  if (callable.kind == CallableKind::GlobalSetter || isScript)
    settings_.push_back(id);
  if (callable.kind == CallableKind::FieldSetter &&
      std::ranges::any_of(contracts_.of(id), &contracts::OperandRules::hasExtent))
    arraySetters_[callable.parameters[0].type].push_back(id);
  if (isSubjects(callable.kind)) {
    if (program_.callables[id].isUnderTest)
      actions_.push_back(id);
    std::vector<CallableId> &siblings = bySignature_[signatureOf(id)];
    siblings.push_back(id);
    siblings_[id] = &siblings;
  } else if (callable.kind != CallableKind::FieldSetter) {
    return;
  }

  const std::size_t count = isSubjects(callable.kind) ? callable.parameters.size() : 1;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Referent wanted = sequence::referentOf(program_, callable.parameters[index]);
    if (!comesFromCalls(program_.types[wanted.type].kind))
      continue;
    for (const TypeId type : program_.types.ids()) {
      if (type != wanted.type &&
          (program_.types[type].bases.empty() || !program_.baseOffset(type, wanted.type)))
        continue;
      consumers_[type].push_back({id, index});
      std::vector<Consumer> &changers = changers_[type];
      if (index == 0 && wanted.isWritable())
        changers.insert(callable.name.ends_with("operator=") ? changers.begin() : changers.end(),
                        {id, index});
      if (index == 0 && wanted.isWritable() && isKeyed(callable))
        keyedSetters_[type].push_back(id);
    }
  }
}

const std::vector<CallableId> &Catalog::siblingsOf(CallableId callable) const {
  static const std::vector<CallableId> none;
  return siblings_[callable] ? *siblings_[callable] : none;
}

CallableId Catalog::environment(std::string_view name) const {
  const auto found = environment_.find(name);
  return found == environment_.end() ? model::kNo<CallableId> : found->second;
}

} // namespace allele::search

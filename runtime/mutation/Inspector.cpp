#include "runtime/mutation/Inspector.h"

#include "runtime/contracts/Cleanup.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

namespace allele::mutation {
namespace {

using model::CallableId;
using model::CallableKind;
using model::isSet;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

constexpr std::size_t kMostCandidates = 48;

} // namespace

Inspector::Inspector(const model::Program &program, const contracts::Contracts &contracts)
    : program_(program) {
  for (const CallableId id : program.callables.ids()) {
    const model::LinkedCallable &callable = program.callables[id];
    if (callable.access == model::Access::None || callable.kind == CallableKind::Constructor ||
        contracts.isSkipped(id))
      continue;
    const sequence::Referent result = sequence::referentOf(program, callable.result);
    const model::Type &type = program.types[result.type];
    const bool isReadable = result.isPointer ? type.isCharacter && result.isConst
                                             : model::isScalar(type.kind) || type.kind == TypeKind::Text;
    const bool onlyLooks = callable.parameters.size() == 1 &&
                           sequence::referentOf(program, callable.parameters[0]).isConst &&
                           (isSubjects(callable.kind) || callable.kind == CallableKind::Accessor);
    if (isReadable && (onlyLooks || callable.kind == CallableKind::GlobalGetter))
      inspectors_.push_back(id);
  }
}

std::vector<Inspection> Inspector::inspectionsOf(const Test &test, NodeId object) const {
  const bool mayUseInternals = usesInternals(program_, test);
  std::vector<Inspection> inspections;
  for (const CallableId id : inspectors_) {
    const model::LinkedCallable &callable = program_.callables[id];
    const bool fits = callable.parameters.empty()
                          ? !isSet(object)
                          : isSet(object) && program_.baseOffset(
                                                 test[object].type,
                                                 sequence::referentOf(program_, callable.parameters[0]).type);
    const bool isInReach = callable.access == model::Access::Header ||
                           (isSet(test.home) && sequence::isVisible(program_, test.home, id) &&
                            (mayUseInternals || callable.access != model::Access::Internal));
    if (fits && isInReach && inspections.size() < kMostCandidates)
      inspections.push_back({id, object});
  }
  return inspections;
}

std::vector<Inspection> Inspector::inspectionsOfAll(const Test &test) const {
  std::vector<Inspection> all;
  for (const NodeId id : test.nodes.ids() | std::views::reverse)
    if (all.size() < kMostCandidates && isObject(test, id))
      std::ranges::copy(inspectionsOf(test, id), std::back_inserter(all));
  all.resize(std::min(all.size(), kMostCandidates));
  std::ranges::copy(inspectionsOf(test, model::kNo<NodeId>), std::back_inserter(all));
  return all;
}

bool Inspector::isObject(const Test &test, NodeId id) const {
  const TypeKind kind = program_.types[test[id].type].kind;
  return test[id].kind != NodeKind::Null && test[id].kind != NodeKind::List &&
         (kind == TypeKind::Object || kind == TypeKind::Struct || kind == TypeKind::Sequence);
}

std::size_t Inspector::endOfWork(const Test &test) const {
  std::size_t end = test.steps.size();
  while (end > 1 && contracts::soundsLikeRelease(program_.callables[test[test.steps[end - 1]].callable]))
    --end;
  return end;
}

void Inspector::insert(Test &test, Inspection inspection, std::size_t position) const {
  const NodeId call =
      addCall(program_, test, inspection.callable, std::span(&inspection.object, isSet(inspection.object)));
  test.steps.insert(test.steps.begin() + static_cast<std::ptrdiff_t>(position), call);
}

} // namespace allele::mutation

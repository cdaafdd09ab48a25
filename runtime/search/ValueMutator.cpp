#include "runtime/search/ValueMutator.h"

#include "runtime/search/Numbers.h"

namespace allele::search {

using model::isSet;
using model::TypeKind;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

bool ValueMutator::mutate(Test &test, NodeId id) {
  test[id].isPromising = true;
  if (anatomy_.placeOf(id).counts && (test[id].kind == NodeKind::Scalar || test[id].size != 0))
    return mutateLength(test, id);
  return test[id].kind == NodeKind::Scalar ? mutateScalar(test, id) : mutateBuffer(test, id);
}

bool ValueMutator::mutateScalar(Test &test, NodeId id) {
  const Node before = test[id];
  Node &other = test[random_.pick(anatomy_.values())];
  const bool isAlike = other.kind == NodeKind::Scalar && other.type == before.type && !other.isLength;
  if (isAlike && other.bits != before.bits && random_.oneIn(4)) {
    test[id].bits = other.bits;
    if (random_.oneIn(2))
      other.bits = before.bits;
    return true;
  }
  const sequence::Bits bits =
      search::mutateScalar(program_.types[before.type], before.bits,
                           seeds_.constantsNear(anatomy_.placeOf(id).callable, random_), random_);
  test[id].bits = bits;
  // Values are often equal for a reason: keep them so.
  if (before.bits > 1 && random_.oneIn(3))
    for (const NodeId twin : anatomy_.values())
      if (test[twin].kind == NodeKind::Scalar && test[twin].type == before.type &&
          test[twin].bits == before.bits)
        test[twin].bits = bits;
  return true;
}

/// Usually resizes the array, which the length then follows; sometimes lets the two differ.
bool ValueMutator::mutateLength(Test &test, NodeId id) {
  const model::Type &type = program_.types[test[id].type];
  const NodeId array = anatomy_.arrayCountedBy(test, id);
  const sequence::Bits bits =
      search::mutateScalar(type, sequence::scalarAt(program_, test, id),
                           seeds_.constantsNear(anatomy_.placeOf(id).callable, random_), random_);
  const bool resizes = isSet(array) && test[array].kind == NodeKind::Buffer &&
                       bits <= (random_.oneIn(8) ? contracts::kMostElements : 512) && !random_.oneIn(3);
  if (resizes)
    sequence::resizeArray(program_, test, array, bits);
  sequence::setScalarAt(program_, test, id, 0, bits);
  test[id].isLength = resizes;
  return true;
}

bool ValueMutator::mutateBuffer(Test &test, NodeId id) {
  const Anatomy::Place &place = anatomy_.placeOf(id);
  const model::Type &element = program_.types[test[id].type];
  const std::size_t before = test[id].size;
  scratch_ = test.bytes(id);
  const bool wasEqual = before != 0 && random_.oneIn(8);
  bytes_.mutate(scratch_, element, place.callable);

  const Node &holder = test[place.holder];
  if (holder.kind != NodeKind::Container) {
    const sequence::Referent referent = sequence::referentOf(program_, holder, place.index);
    const model::Type &stored = program_.types[referent.type];
    const std::span<const contracts::OperandRules> rules = contracts_.of(holder);
    const bool mayResize =
        element.isCharacter || sequence::strideOf(element) == 1 ||
        (!rules.empty() && (rules[place.index].hasExtent() || rules[place.index].indexedBy));
    if (!referent.isPointer && stored.count != 0)
      scratch_.resize(
          std::min<std::size_t>(scratch_.size(), stored.size - (element.isCharacter ? element.size : 0)));
    else if (referent.isPointer && !mayResize)
      scratch_.resize(before);
  }
  // Strings are often equal for a reason: keep them so.
  for (const NodeId twin : wasEqual ? std::span(anatomy_.values()) : std::span<const NodeId>())
    if (twin != id && test[twin].kind == NodeKind::Buffer && test[twin].type == test[id].type &&
        element.isCharacter && test[anatomy_.placeOf(twin).holder].kind == holder.kind &&
        holder.kind != NodeKind::Aggregate && holder.kind != NodeKind::List &&
        test.bytes(twin) == test.bytes(id))
      test.setBytes(twin, scratch_);
  test.setBytes(id, scratch_);
  return true;
}

bool ValueMutator::shrinkNumbers(Test &test) {
  const std::size_t bound = std::size_t{8} << random_.below(2);
  std::size_t count = 0;
  for (const NodeId id : test.operands(test.steps.back()))
    if (const model::Type &type = program_.types[test[id].type];
        test[id].kind == NodeKind::Scalar && !test[id].isLength && type.kind == TypeKind::Integer) {
      test[id].bits = sequence::fromInteger(type, 1 + random_.below(bound));
      ++count;
    }
  return count > 1;
}

} // namespace allele::search

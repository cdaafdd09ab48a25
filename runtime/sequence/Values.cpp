#include "runtime/sequence/Values.h"

#include <cstring>

namespace allele::sequence {
namespace {

constexpr std::size_t kLongDoubleBytes = 10; // the rest of its 16 is padding

template <class Real>
long double load(Bits bits) {
  Real value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class Real>
Bits store(long double value) {
  const auto narrowed = static_cast<Real>(value);
  Bits bits = 0;
  std::memcpy(&bits, &narrowed, std::min(sizeof narrowed, kLongDoubleBytes));
  return bits;
}

} // namespace

long double toReal(const model::Type &type, Bits bits) {
  if (type.size == sizeof(float))
    return load<float>(bits);
  return type.size == sizeof(double) ? load<double>(bits) : load<long double>(bits);
}

Bits fromReal(const model::Type &type, long double value) {
  if (type.size == sizeof(float))
    return store<float>(value);
  return type.size == sizeof(double) ? store<double>(value) : store<long double>(value);
}

std::size_t elementCount(const model::Program &program, const Test &test, NodeId array) {
  if (!model::isSet(array) || test[array].kind == NodeKind::Null)
    return 0;
  const Node &node = test[array];
  if (node.kind == NodeKind::Buffer)
    return node.size / strideOf(program.types[node.type]);
  return node.kind == NodeKind::List ? node.size : 1;
}

void resizeArray(const model::Program &program, Test &test, NodeId array, std::size_t count) {
  Node &node = test[array];
  const auto resize = [&node](auto &pool, std::size_t size, auto zero) {
    if (size > node.size) {
      const std::size_t first = pool.size();
      pool.resize(first + size, zero);
      std::copy_n(pool.begin() + node.first, node.size, pool.begin() + static_cast<std::ptrdiff_t>(first));
      node.first = first;
    }
    node.size = size;
  };
  if (node.kind == NodeKind::Buffer)
    resize(test.bytePool, count * strideOf(program.types[node.type]), '\0');
  else
    resize(test.operandPool, count, model::kNo<NodeId>);
}

Bits scalarAt(const model::Program &program, const Test &test, NodeId id, std::size_t index) {
  const Node &node = test[id];
  if (node.kind != NodeKind::Buffer)
    return node.bits;
  const std::size_t stride = strideOf(program.types[node.type]);
  Bits bits = 0;
  std::memcpy(&bits, &test.bytePool[node.first + index * stride], stride);
  return bits;
}

void setScalarAt(const model::Program &program, Test &test, NodeId id, std::size_t index, Bits bits) {
  Node &node = test[id];
  if (node.kind != NodeKind::Buffer) {
    node.bits = bits;
    return;
  }
  const std::size_t stride = strideOf(program.types[node.type]);
  std::memcpy(&test.bytePool[node.first + index * stride], &bits, stride);
}

void storeBitField(const model::Field &field, Bits bits, std::byte *object) {
  for (std::uint32_t bit = 0; bit < field.bitWidth; ++bit) {
    const std::uint64_t position = field.bitOffset + bit;
    const auto mask = static_cast<std::byte>(1 << position % 8);
    std::byte &byte = object[position / 8];
    byte = (bits >> bit & 1) != 0 ? byte | mask : byte & ~mask;
  }
}

Referent referentOf(const model::Program &program, model::TypeId stored) {
  const model::Type &type = program.types[stored];
  if (type.kind == model::TypeKind::Pointer)
    return {.type = type.element, .isPointer = true, .isIndirect = true, .isConst = type.isElementConst};
  return {.type = stored};
}

Referent referentOf(const model::Program &program, const model::Slot &slot) {
  Referent referent = referentOf(program, slot.type);
  if (!referent.isPointer && slot.reference != model::Reference::None) {
    referent.isIndirect = true;
    referent.isConst = slot.isConst;
  }
  return referent;
}

Referent referentOf(const model::Program &program, const Node &holder, std::size_t index) {
  if (holder.kind == NodeKind::Call)
    return referentOf(program, program.callables[holder.callable].parameters[index]);
  const bool isStruct = holder.kind == NodeKind::Aggregate;
  return referentOf(program, isStruct ? program.types[holder.type].fields[index].type : holder.type);
}

} // namespace allele::sequence

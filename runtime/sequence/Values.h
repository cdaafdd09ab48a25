// Reads and writes the values that nodes hold.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Test.h"

#include <algorithm>

namespace allele::sequence {

using Integer = __int128;

/// Of a bool, an integer or an enum.
inline Integer toInteger(const model::Type &type, Bits bits) {
  const unsigned unused = 128 - 8 * type.size;
  return type.isSigned ? static_cast<Integer>(bits << unused) >> unused : static_cast<Integer>(bits);
}

inline Bits fromInteger(const model::Type &type, Integer value) {
  const unsigned unused = 128 - 8 * type.size;
  return type.kind == model::TypeKind::Bool ? value & 1 : static_cast<Bits>(value) << unused >> unused;
}

long double toReal(const model::Type &type, Bits bits);
Bits fromReal(const model::Type &type, long double value);

/// Bytes per element of a Buffer of this type.
inline std::size_t strideOf(const model::Type &element) {
  return std::max<std::size_t>(element.size, 1);
}

/// Of a Buffer or a List, without a terminator; 0 for Null, and 1 for anything else.
std::size_t elementCount(const model::Program &program, const Test &test, NodeId array);
/// Cuts a Buffer or a List short, or extends it with zeroes.
void resizeArray(const model::Program &program, Test &test, NodeId array, std::size_t count);

/// Element `index` of a Buffer, or the value of a Scalar.
Bits scalarAt(const model::Program &program, const Test &test, NodeId id, std::size_t index = 0);
void setScalarAt(const model::Program &program, Test &test, NodeId id, std::size_t index, Bits bits);

/// Does nothing unless the field is a bit-field.
void storeBitField(const model::Field &field, Bits bits, std::byte *object);

/// What a parameter takes or a call yields, seen as Test.h describes: the object, not the pointer to it.
struct Referent {
  model::TypeId type = model::kNo<model::TypeId>;
  bool isPointer = false;
  bool isIndirect = false; // through a pointer or a reference
  bool isConst = false;

  bool isWritable() const { return isIndirect && !isConst; }
};

Referent referentOf(const model::Program &program, const model::Slot &slot);
/// For a field or an element.
Referent referentOf(const model::Program &program, model::TypeId stored);
/// For operand `index` of a Call, an Aggregate or a List.
Referent referentOf(const model::Program &program, const Node &holder, std::size_t index);

} // namespace allele::sequence

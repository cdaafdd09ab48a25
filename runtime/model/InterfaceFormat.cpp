#include "runtime/model/Interface.h"

#include "runtime/model/Binary.h"

namespace allele::model {

// Structured bindings name every member, so a member that is added but not archived fails to compile.

template <class Archive>
void serialize(Archive &archive, Enumerator &enumerator) {
  auto &[spelling, value] = enumerator;
  archive(spelling, value);
}

template <class Archive>
void serialize(Archive &archive, Field &field) {
  auto &[name, type, bitOffset, bitWidth, isConst] = field;
  archive(name, type, bitOffset, bitWidth, isConst);
}

template <class Archive>
void serialize(Archive &archive, Base &base) {
  auto &[type, offset] = base;
  archive(type, offset);
}

template <class Archive>
void serialize(Archive &archive, Type &type) {
  auto &[kind, key, declarator, name, size, alignment, isSigned, isCharacter, isCopyable, isOpenEnum, element,
         isElementConst, count, enumerators, fields, bases, definedIn, line, includes, destructor, builder,
         viewer] = type;
  archive(kind, key, declarator, name, size, alignment, isSigned, isCharacter, isCopyable, isOpenEnum,
          element, isElementConst, count, enumerators, fields, bases, definedIn, line, includes, destructor,
          builder, viewer);
}

template <class Archive>
void serialize(Archive &archive, Slot &slot) {
  auto &[name, type, reference, isConst, declarator, pointeeDeclarator, isNonNull, minimumElements, isArray,
         lengthOf, defaultValue] = slot;
  archive(name, type, reference, isConst, declarator, pointeeDeclarator, isNonNull, minimumElements, isArray,
          lengthOf, defaultValue);
}

template <class Archive>
void serialize(Archive &archive, Callable &callable) {
  auto &[kind, key, name, symbol, pattern, parameters, result, declaredIn, file, line, isExternal,
         needsExactTypes, hasGuessedTypes, helpers, includes, unit] = callable;
  archive(kind, key, name, symbol, pattern, parameters, result, declaredIn, file, line, isExternal,
          needsExactTypes, hasGuessedTypes, helpers, includes, unit);
}

template <class Archive>
void serialize(Archive &archive, Helper &helper) {
  auto &[key, text, includes, symbol, declaration, declaredIn] = helper;
  archive(key, text, includes, symbol, declaration, declaredIn);
}

template <class Archive>
void serialize(Archive &archive, Skipped &skipped) {
  auto &[name, file, line, reason] = skipped;
  archive(name, file, line, reason);
}

template <class Archive>
void serialize(Archive &archive, Header &header) {
  auto &[path, supportsCxx, includedBy] = header;
  archive(path, supportsCxx, includedBy);
}

template <class Archive>
void serialize(Archive &archive, Unit &unit) {
  auto &[source, language, flags, headers] = unit;
  archive(source, language, flags, headers);
}

template <class Archive>
void serialize(Archive &archive, Interface &interface) {
  auto &[unit, types, callables, helpers, skipped] = interface;
  archive(unit, types, callables, helpers, skipped);
}

std::string encode(const Interface &interface) {
  return toBytes(interface);
}

Interface decodeInterface(std::string_view bytes) {
  return fromBytes<Interface>(bytes);
}

} // namespace allele::model

// The unit's types, in the model's terms. Code that includes no Clang header can use all but the first group.
#pragma once

#include "passes/ast/Speller.h"

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class RecordDecl;
class Type;
} // namespace clang

namespace allele::ast {

/// What making up callables needs to know about a type, beyond the model.
struct TypeFacts {
  std::string standardName; // "optional", "chrono::duration"; empty outside the standard library
  /// The subject's files of which a test must see one to spell it; none if it needs none.
  std::vector<std::string> declaredIn;
  bool isNameable = false;
  bool isAbstract = false;
  bool isDestructible = true; // from outside the class
  bool needsDestructor = false;
  bool isDefaultConstructible = false;
};

struct Signature {
  model::Slot result;
  std::vector<model::Slot> parameters;
  bool isVariadic = false;
  std::string qualifiers; // what follows the parameters: " const noexcept"
};

/// A pointer or a reference to a function, or a std::function, as some declaration wrote it.
struct CallbackType {
  Signature signature;
  std::string typedefName; // empty if it was spelled out
  std::vector<std::string> typedefFiles;
};

/// References to its rows stay valid as it grows.
class TypeTable {
public:
  TypeTable(Compiler &compiler, const Speller &speller);

  /// Unset if the model has no such kind of type.
  model::TypeId add(clang::QualType type);
  /// Missing if a test could not declare a variable of the type.
  std::optional<model::Slot> slot(clang::QualType type, std::string name = {});
  std::optional<Signature> signature(clang::QualType function);
  /// Null unless it is a complete record.
  clang::RecordDecl *recordOf(model::TypeId type) const;

  /// Unset if the unit has no such type: "std::string $".
  model::TypeId named(const std::string &declarator);
  model::TypeId pointerTo(model::TypeId element, bool isConst);
  /// A slot with the type's own spelling.
  model::Slot slot(model::TypeId type, std::string name = {}) const;
  /// The first `limit` type arguments of a template, with their const; none if one is unsupported.
  std::vector<model::Slot> typeArguments(model::TypeId type, std::size_t limit);
  /// The size in `std::array<T, N>` or `std::span<T, N>`.
  std::uint64_t extent(model::TypeId type) const;
  /// Missing if the slot is no callback, or its signature has an unsupported type.
  std::optional<CallbackType> callback(const model::Slot &slot);

  model::Type &operator[](model::TypeId type) { return rows_[model::indexOf(type)].type; }
  const model::Type &operator[](model::TypeId type) const { return rows_[model::indexOf(type)].type; }
  const TypeFacts &facts(model::TypeId type) const { return rows_[model::indexOf(type)].facts; }
  model::Table<model::TypeId, model::Type> all() const;

private:
  struct Row {
    model::Type type;
    TypeFacts facts;
    const clang::Type *origin = nullptr;
  };

  void spell(Row &row, clang::QualType written) const;
  void describeEnum(Row &row);
  void describeRecord(Row &row);
  bool describeContainer(Row &row);
  bool isPlainData(const clang::RecordDecl &record) const;
  bool isCopyable(clang::QualType type);
  void addFields(const clang::RecordDecl &record, std::uint64_t bitOffset, std::vector<model::Field> &fields);
  void addBases(model::Type &type, const clang::CXXRecordDecl &record);

  Compiler &compiler_;
  const Speller &speller_;
  std::deque<Row> rows_;
  std::map<std::string, model::TypeId> byKey_;
  std::map<const clang::Type *, model::TypeId> byOrigin_;
  std::map<std::string, model::TypeId> byDeclarator_;
  std::map<std::string, const clang::Type *> writtenAs_; // by a slot's declarator
  std::map<const clang::Decl *, bool> copyable_;
};

} // namespace allele::ast

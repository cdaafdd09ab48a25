// Spells types and names as a test must write them: fully qualified, and free of library internals.
#pragma once

#include "passes/ast/Compiler.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace clang {
class NamedDecl;
class TagDecl;
class TypedefNameDecl;
} // namespace clang

namespace allele::ast {

struct Spelling {
  std::string text;
  std::set<std::string> includes;
  std::set<std::string> files; // those of the subject whose declarations the text relies on
};

/// Each spelling is missing if a test cannot write it: the thing is private, local or unnamed.
class Speller {
public:
  explicit Speller(Compiler &compiler);

  /// Declarators. The first keeps those typedefs that a test can use.
  std::optional<Spelling> written(clang::QualType type) const;
  std::optional<Spelling> canonical(clang::QualType type) const;
  /// See model::Type::key. Missing only for kinds of type that the model lacks.
  std::optional<std::string> key(clang::QualType type) const;

  std::optional<Spelling> qualifiedName(const clang::NamedDecl &declaration) const;
  /// "<int, 3>" for a specialisation of a function template; empty for any other function.
  std::optional<Spelling> templateArguments(const clang::FunctionDecl &function) const;
  /// For people: qualified, but with no template arguments.
  static std::string displayName(const clang::NamedDecl &declaration);
  /// "vector" or "chrono::duration"; empty outside the standard library.
  std::string standardName(const clang::TagDecl &tag) const;
  /// The tag's own name, or that of the typedef that stands for it.
  std::string bareName(const clang::TagDecl &tag) const;

  bool isSubjects(const clang::Decl &declaration) const;
  bool isInSource(const clang::Decl &declaration) const;
  /// For an instantiation, that of its template.
  std::string fileOf(const clang::Decl &declaration) const;
  /// As Compiler::homeOf.
  std::string homeOf(const clang::Decl &declaration) const;
  std::uint32_t lineOf(const clang::Decl &declaration) const;

private:
  class Printer;

  Compiler &compiler_;
  std::map<const clang::Decl *, const clang::TypedefNameDecl *> typedefOfTag_;
  std::string boolName_;
};

} // namespace allele::ast

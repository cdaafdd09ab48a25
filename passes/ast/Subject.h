// What the unit declares, as plain data.
#pragma once

#include "passes/ast/FunctionReader.h"

#include <optional>
#include <string>
#include <vector>

namespace allele::ast {

/// A public field. An array of characters appears as a constant pointer to them; other arrays are left out.
struct Member {
  model::Slot slot;
  bool isConst = false;
};

struct PureMethod {
  std::string name; // empty for a conversion
  Signature signature;
};

/// A free function that the unit uses and does not define.
struct Undefined {
  std::string name;
  std::vector<std::string> namespaces;
  std::string symbol;
  Signature signature;
  std::string header; // the subject's header that declares it, if one does
  bool isExternC = false;
  bool isNoReturn = false;
};

/// Reading a unit instantiates templates, which can fail: `compiler` must be in a trial.
class Subject {
public:
  /// `instantiations` are class template specialisations to add to the unit's own: "Stack<int>".
  Subject(Compiler &compiler, const std::vector<std::string> &instantiations);

  Compiler &compiler() { return compiler_; }
  TypeTable &types() { return types_; }
  /// 0 for C, else the year of the standard, up to 2017.
  int cxxYear() const;
  /// Unset if the unit does not declare FILE.
  model::TypeId fileType();

  const std::vector<Function> &functions() const { return functions_; }
  const std::vector<model::Skipped> &skipped() const { return skipped_; }
  /// The mutable variables that it defines, each as the callable that reads it.
  const std::vector<model::Callable> &globals() const { return globals_; }
  const std::vector<Undefined> &undefined() const { return undefined_; }

  /// Those that a test can call, wherever they are defined.
  std::vector<model::Callable> constructors(model::TypeId type);
  std::vector<model::TypeId> concreteDescendants(model::TypeId base);
  std::vector<model::TypeId> virtualBases(model::TypeId type);
  std::vector<Member> members(model::TypeId record);
  /// Whether braces around a value for each of its members build it.
  bool isSimpleAggregate(model::TypeId record);
  /// Of a class with no data and no base, that is not abstract: all its virtual methods. Missing if a test
  /// cannot derive a concrete class from the type, or has no need to.
  std::optional<std::vector<PureMethod>> pureMethods(model::TypeId type);

private:
  class Finder;

  void read(clang::FunctionDecl &function, const clang::CXXRecordDecl *constructed = nullptr);
  void readUnwrittenConstructors(const clang::CXXRecordDecl &record);
  void readTemplate(clang::FunctionTemplateDecl &pattern);
  void readGlobal(const clang::NamedDecl &declaration);
  void readUndefined(const clang::FunctionDecl &function);
  void addMembers(const clang::RecordDecl &record, std::vector<Member> &members);
  bool isHiddenInDescendant(const clang::FunctionDecl &function) const;

  Compiler &compiler_;
  Speller speller_;
  TypeTable types_;
  FunctionReader reader_;
  std::vector<const clang::CXXRecordDecl *> classes_;
  std::vector<Function> functions_;
  std::vector<model::Skipped> skipped_;
  std::vector<model::Callable> globals_;
  std::vector<Undefined> undefined_;
};

} // namespace allele::ast

// The names that the subject uses, which decide what a test may call things and when it must cast.
#pragma once

#include "runtime/model/Program.h"

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace allele::writer {

class Vocabulary {
public:
  /// Reads the subject's files, for the names of their macros.
  explicit Vocabulary(const model::Program &program);

  /// Whether a variable of this name could break a test: a keyword, a macro, a type or a function.
  bool isReserved(const std::string &name) const { return reserved_.contains(name) || isMacro(name); }
  bool isMacro(const std::string &name) const { return macros_.contains(name); }
  /// The macros of a unit whose names are so ordinary that headers included after it may use them too.
  std::set<std::string> intrusiveMacros(model::UnitId unit) const;

  /// The parameters in the same position of every callable with the same name.
  std::vector<const model::Slot *> rivalsOf(const model::Callable &callable, std::size_t parameter) const;
  /// Whether the method's name, looked up in `derived`, may find something other than the method.
  bool isHiddenIn(const model::Callable &method, model::TypeId derived) const;

  bool overloadsAddress(model::TypeId type) const;

  /// A name, or code, without the prefix that most of the library's functions share.
  std::string withoutPrefix(std::string code) const;

private:
  const model::Program &program_;
  std::set<std::string> reserved_;
  std::set<std::string> macros_;
  std::map<std::string, std::vector<std::string>> macrosOfFile_;
  std::map<std::string, std::vector<const model::Callable *>> callablesByName_;
  std::set<std::string> members_; // "Class::member"
  std::vector<model::TypeId> addressOverloaders_;
  std::string prefix_;
};

} // namespace allele::writer

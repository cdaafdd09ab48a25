// Turns one of the subject's functions, or a macro that wraps one, into a callable.
#pragma once

#include "passes/ast/TypeTable.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clang {
class MacroInfo;
class MangleContext;
class Stmt;
} // namespace clang

namespace allele::ast {

constexpr std::string_view kVaListDeclarator = "@va_list $";

struct Function {
  /// Of a variadic function, only the fixed part. A trailing va_list is still among the parameters.
  model::Callable callable;
  /// Its body has yet to be instantiated, which may fail.
  bool isSpeculative = false;
  /// The macro that the pattern relies on.
  std::string macro;

  bool isVariadic = false;
  /// Its last fixed parameter is a printf format.
  bool isPrintfLike = false;
  /// Or it is one of these, each with the arguments that follow it.
  std::vector<std::pair<std::string, std::vector<model::Slot>>> formats;
  /// What the body reads with va_arg.
  std::optional<model::Slot> extraArgument;

  /// If its name gives a function pointer: that name, and the key of the function's type.
  std::string address;
  std::string typeKey;
};

void forEachStatement(const clang::Stmt *root, const std::function<void(const clang::Stmt &)> &visit);

class FunctionReader {
public:
  FunctionReader(Compiler &compiler, const Speller &speller, TypeTable &types);
  ~FunctionReader();

  /// `constructed` is the class that inherits a constructor; null otherwise.
  std::variant<Function, model::Skipped> read(clang::FunctionDecl &function,
                                              const clang::CXXRecordDecl *constructed = nullptr);
  /// The macros of the subject's headers whose body is one call to one of `functions`.
  std::vector<Function> readMacros(const std::vector<Function> &functions) const;

  model::Skipped skipped(const clang::NamedDecl &declaration, std::string reason) const;
  std::string symbolOf(const clang::NamedDecl &declaration) const;
  /// Fills in the key, the name, and where the function or variable is declared and defined.
  void locate(const clang::NamedDecl &definition, model::Callable &callable) const;

private:
  std::optional<std::string> readParameters(const clang::FunctionDecl &function, model::Callable &callable);
  std::optional<std::string> spellPattern(const clang::FunctionDecl &function,
                                          model::Callable &callable) const;
  std::string spellReceiver(const clang::FunctionDecl &method, const model::Slot &receiver) const;
  void readVariadic(const clang::FunctionDecl &function, Function &result);
  std::optional<Function> readMacro(const std::string &name, const clang::MacroInfo &macro,
                                    const std::vector<Function> &functions) const;

  Compiler &compiler_;
  const Speller &speller_;
  TypeTable &types_;
  std::unique_ptr<clang::MangleContext> mangler_;
};

} // namespace allele::ast

// Everything that leans on Clang's parser and Sema staying usable after the end of the unit.
#pragma once

#include "runtime/model/Interface.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CompilerInstance;
class CXXRecordDecl;
class Decl;
class FunctionDecl;
class FunctionTemplateDecl;
class Preprocessor;
class QualType;
class SourceLocation;
} // namespace clang

namespace allele::ast {

/// Create it before the unit is parsed, and use it once the unit has ended.
class Compiler {
public:
  explicit Compiler(clang::CompilerInstance &instance);
  Compiler(const Compiler &) = delete;
  Compiler &operator=(const Compiler &) = delete;

  clang::ASTContext &context() const;
  clang::Preprocessor &preprocessor() const;
  bool hasFailed() const;
  /// Fails the compilation.
  void reportError(const std::string &message) const;
  model::Unit unit() const;
  std::string sourcePath() const;
  /// The subject's files, headers first, of which any one shows a test all of `files`. None for none.
  std::vector<std::string> filesShowing(const std::set<std::string> &files) const;
  /// The absolute path of the file in which `location` was expanded; empty if there is none.
  std::string pathOf(clang::SourceLocation location) const;
  /// The file to include for what is declared there. That is its own, unless it is in a section of a header
  /// that a macro from outside unlocks, as `#define STB_IMPLEMENTATION` does.
  std::string homeOf(clang::SourceLocation location) const;

  /// Parses `text` as a system header at the end of the unit, and gives it to the code generator. Of the
  /// unit's macros, only `macro` expands; but text that starts with a directive is preprocessed in full.
  /// Outside a trial, the text must be known to be valid.
  void parse(const std::string &text, const std::string &macro = {});

  /// From here on errors are collected, not printed, and the AST may be ruined: for a forked process only.
  void beginTrial();
  /// The first error since the last call; empty if there was none.
  std::string takeError();

  // These can raise errors, so they belong in a trial.
  /// Null if the declarator names no type.
  clang::QualType typeNamed(const std::string &declarator);
  /// Instantiates the type if it must, and tells whether it has a layout.
  bool complete(clang::QualType type);
  void declareImplicitMembers(clang::CXXRecordDecl &record);
  void deduceResult(clang::FunctionDecl &function);
  /// Gives every template parameter the same argument. Null if the substitution fails.
  clang::FunctionDecl *instantiate(clang::FunctionTemplateDecl &pattern, clang::QualType argument);

private:
  class IncludeRecorder;
  class ErrorCollector;

  /// Its bounds are raw locations.
  struct UnlockedSection {
    std::uint64_t end = 0; // 0 until it is known
    std::string home;
  };

  void enter(const std::string &text, const std::string &macro);
  std::vector<clang::Decl *> parseEntered();
  clang::SourceLocation endOfUnit() const;
  /// The file, and the headers that include it, directly or not.
  std::set<std::string> withIncluders(const std::string &file) const;

  clang::CompilerInstance &instance_;
  std::vector<model::Header> headers_;
  std::map<std::string, std::set<std::string>> includers_;
  std::map<std::uint64_t, UnlockedSection> unlocked_; // by where it begins
  bool isTrial_ = false;
  std::string error_;
  unsigned namedTypes_ = 0;
};

} // namespace allele::ast

#include "passes/ast/Compiler.h"

#include "passes/ast/Flags.h"
#include "runtime/model/Spelling.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace allele::ast {
namespace {

using namespace clang;

std::string absolutePath(const FileManager &files, StringRef name) {
  SmallString<256> path(name);
  files.makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

/// The parser registers itself as the code completion handler, and outlives HandleTranslationUnit.
Parser &parserOf(Preprocessor &preprocessor) {
  return *static_cast<Parser *>(preprocessor.getCodeCompletionHandler());
}

} // namespace

class Compiler::IncludeRecorder : public PPCallbacks {
public:
  explicit IncludeRecorder(Compiler &compiler) : compiler_(compiler) {}

  void InclusionDirective(SourceLocation hash, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind kind) override {
    if (!file || SrcMgr::isSystem(kind))
      return;
    SourceManager &sources = compiler_.instance_.getSourceManager();
    const std::string path = absolutePath(sources.getFileManager(), file->getName());
    const std::string includer = sources.isWrittenInMainFile(hash) ? "" : compiler_.pathOf(hash);
    const auto [entry, isNew] = compiler_.includers_.try_emplace(path);
    entry->second.insert(includer);
    if (!isNew)
      return;
    const auto buffer = sources.getMemoryBufferForFileOrNone(*file);
    compiler_.headers_.push_back({path, buffer && buffer->getBuffer().contains("__cplusplus"), includer});
  }

  void If(SourceLocation at, SourceRange, ConditionValueKind value) override {
    if (value == CVK_True)
      noteTaken(at);
  }
  void Ifdef(SourceLocation at, const Token &, const MacroDefinition &macro) override {
    if (macro)
      noteTaken(at);
  }
  // Another branch is likely to declare the same names.
  void Else(SourceLocation, SourceLocation start) override {
    compiler_.unlocked_.erase(start.getRawEncoding());
  }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation start) override {
    Else(at, start);
  }
  void Endif(SourceLocation at, SourceLocation start) override {
    if (const auto section = compiler_.unlocked_.find(start.getRawEncoding());
        section != compiler_.unlocked_.end())
      section->second.end = at.getRawEncoding();
  }

private:
  void noteTaken(SourceLocation at) {
    const SourceManager &sources = compiler_.instance_.getSourceManager();
    if (sources.isWrittenInMainFile(at) || sources.isInSystemHeader(at))
      return;
    const char *line = sources.getCharacterData(at);
    StringRef condition(line, std::strcspn(line, "/\r\n"));
    if (condition.contains("||") || condition.ends_with("\\"))
      return;
    for (const auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; }; !condition.empty();
         condition = condition.drop_while(isLetter).drop_until(isLetter)) {
      const Preprocessor &lexing = compiler_.preprocessor();
      const MacroDirective *macro =
          lexing.getLocalMacroDirective(lexing.getIdentifierInfo(condition.take_while(isLetter)));
      if (!macro || sources.isInSystemHeader(macro->getLocation()) ||
          compiler_.pathOf(macro->getLocation()).empty())
        continue;
      // The nearest includer that has the macro too.
      const std::set<std::string> definers = compiler_.withIncluders(compiler_.homeOf(macro->getLocation()));
      SourceLocation home = at;
      while (home.isValid() && !definers.contains(compiler_.pathOf(home)))
        home = sources.getIncludeLoc(sources.getFileID(home));
      if (home != at)
        compiler_.unlocked_[at.getRawEncoding()].home =
            home.isValid() ? compiler_.pathOf(home) : compiler_.sourcePath();
    }
  }

  Compiler &compiler_;
};

class Compiler::ErrorCollector : public DiagnosticConsumer {
public:
  explicit ErrorCollector(std::string &error) : error_(error) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    // What only -Werror makes an error must not decide what gets tested.
    if (level < DiagnosticsEngine::Error || !error_.empty() ||
        !diagnostic.getDiags()->getDiagnosticIDs()->isDefaultMappingAsError(diagnostic.getID()))
      return;
    SmallString<256> message;
    diagnostic.FormatDiagnostic(message);
    error_ = message.str().split('\n').first.str();
  }

private:
  std::string &error_;
};

Compiler::Compiler(CompilerInstance &instance) : instance_(instance) {
  instance.getPreprocessor().addPPCallbacks(std::make_unique<IncludeRecorder>(*this));
}

ASTContext &Compiler::context() const {
  return instance_.getASTContext();
}

Preprocessor &Compiler::preprocessor() const {
  return instance_.getPreprocessor();
}

bool Compiler::hasFailed() const {
  return instance_.getDiagnostics().hasErrorOccurred();
}

void Compiler::reportError(const std::string &message) const {
  DiagnosticsEngine &diagnostics = instance_.getDiagnostics();
  diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "allele: %0")) << message;
}

model::Unit Compiler::unit() const {
  const LangOptions &language = instance_.getLangOpts();
  model::Unit unit{.source = sourcePath(),
                   .language = language.CPlusPlus ? model::Language::Cxx : model::Language::C,
                   .flags = portableFlags(instance_.getCodeGenOpts().CommandLineArgs,
                                          absolutePath(instance_.getFileManager(), ".")),
                   .headers = headers_};
  if (language.CPlusPlus && !language.CXXExceptions)
    unit.flags.emplace_back("-fno-exceptions");

  std::set<std::string> meantForCxx;
  for (const model::Header &header : headers_)
    if (header.supportsCxx)
      meantForCxx.merge(withIncluders(header.path));
  for (model::Header &header : unit.headers)
    header.supportsCxx = meantForCxx.contains(header.path);
  return unit;
}

std::set<std::string> Compiler::withIncluders(const std::string &file) const {
  std::set<std::string> found{file};
  for (std::vector pending{file}; !pending.empty();) {
    const auto direct = includers_.find(pending.back());
    pending.pop_back();
    if (direct != includers_.end())
      for (const std::string &includer : direct->second)
        if (found.insert(includer).second)
          pending.push_back(includer);
  }
  return found;
}

std::vector<std::string> Compiler::filesShowing(const std::set<std::string> &files) const {
  if (files.size() <= 1)
    return {files.begin(), files.end()};
  std::vector<std::string> showing;
  showing.reserve(headers_.size() + 1);
  for (const model::Header &header : headers_)
    showing.push_back(header.path);
  for (const std::string &file : files) {
    const std::set<std::string> includers = withIncluders(file);
    std::erase_if(showing, [&](const std::string &header) { return !includers.contains(header); });
  }
  for (const std::string &header : showing)
    if (files.contains(header))
      return {header};
  showing.push_back(sourcePath());
  return showing;
}

std::string Compiler::sourcePath() const {
  return pathOf(endOfUnit());
}

std::string Compiler::pathOf(SourceLocation location) const {
  const SourceManager &sources = instance_.getSourceManager();
  const OptionalFileEntryRef file =
      sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(location)));
  return file ? absolutePath(sources.getFileManager(), file->getName()) : "";
}

std::string Compiler::homeOf(SourceLocation location) const {
  const SourceManager &sources = instance_.getSourceManager();
  const SourceLocation at = sources.getExpansionLoc(location);
  for (const auto &[begin, section] : unlocked_)
    if (begin < at.getRawEncoding() && (section.end == 0 || at.getRawEncoding() < section.end) &&
        sources.isWrittenInSameFile(at, SourceLocation::getFromRawEncoding(begin)))
      return section.home;
  return pathOf(at);
}

SourceLocation Compiler::endOfUnit() const {
  const SourceManager &sources = instance_.getSourceManager();
  return sources.getLocForEndOfFile(sources.getMainFileID());
}

void Compiler::enter(const std::string &text, const std::string &macro) {
  Preprocessor &lexing = preprocessor();
  SourceManager &sources = instance_.getSourceManager();
  const FileID file = sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, "<allele>"),
                                           SrcMgr::C_System, 0, 0, endOfUnit());
  const bool hasDirectives = text.starts_with('#');

  std::vector<Token> tokens;
  Lexer lexer(file, sources.getBufferOrFake(file), sources, instance_.getLangOpts());
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(tok::raw_identifier)) {
      const StringRef name = lexing.LookUpIdentifierInfo(token)->getName();
      if (name != macro && (name != "bool" || instance_.getLangOpts().Bool))
        token.setFlag(Token::DisableExpand);
    }
    if (!hasDirectives)
      tokens.push_back(token);
  }
  // Error recovery may step over one end of file, and nothing lies behind this stream.
  tokens.insert(tokens.end(), 2, token);

  auto stream = std::make_unique<Token[]>(tokens.size());
  std::ranges::copy(tokens, stream.get());
  lexing.EnterTokenStream(std::move(stream), tokens.size(), /*DisableMacroExpansion=*/false,
                          /*IsReinject=*/false);
  if (hasDirectives)
    lexing.EnterSourceFile(file, nullptr, endOfUnit());
}

std::vector<Decl *> Compiler::parseEntered() {
  Parser &parser = parserOf(preprocessor());
  Sema &sema = instance_.getSema();
  sema.TUScope = parser.getCurScope();
  parser.ConsumeToken(); // the previous end of file

  std::vector<Decl *> declarations;
  auto importState = Sema::ModuleImportState::NotACXX20Module;
  while (parser.getCurToken().isNot(tok::eof)) {
    Parser::DeclGroupPtrTy group;
    parser.ParseTopLevelDecl(group, importState);
    if (group)
      llvm::append_range(declarations, group.get());
  }
  do
    sema.PerformPendingInstantiations();
  while (sema.DefineUsedVTables());
  return declarations;
}

void Compiler::parse(const std::string &text, const std::string &macro) {
  // Ignoring warnings is not enough: that is undone wherever a pragma has touched their state.
  DiagnosticsEngine &diagnostics = instance_.getDiagnostics();
  const bool wasSuppressed = diagnostics.getSuppressAllDiagnostics();
  const bool wasIgnoring = diagnostics.getIgnoreAllWarnings();
  diagnostics.setSuppressAllDiagnostics(!isTrial_);
  diagnostics.setIgnoreAllWarnings(true);
  enter(text, macro);
  for (Decl *declaration : parseEntered())
    if (!isTrial_)
      instance_.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(declaration));
  diagnostics.setIgnoreAllWarnings(wasIgnoring);
  diagnostics.setSuppressAllDiagnostics(wasSuppressed);
}

void Compiler::beginTrial() {
  isTrial_ = true;
  // Clang's own handler would delete the output file that the parent is writing.
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void *, const char *, bool) { std::_Exit(EXIT_FAILURE); });
  instance_.getLangOpts().SpellChecking = false;

  DiagnosticsEngine &diagnostics = instance_.getDiagnostics();
  // Destroying the parent's client could flush its buffers a second time.
  llvm::BuryPointer(diagnostics.takeClient());
  diagnostics.setClient(new ErrorCollector(error_));
  diagnostics.setErrorLimit(0);
  diagnostics.setFatalsAsError(true);
  diagnostics.setIgnoreAllWarnings(true);
}

std::string Compiler::takeError() {
  return std::exchange(error_, {});
}

QualType Compiler::typeNamed(const std::string &declarator) {
  takeError();
  enter("typedef " + model::declare(declarator, "__allele_type" + std::to_string(namedTypes_++)) + ";", {});
  const std::vector<Decl *> declarations = parseEntered();
  if (!takeError().empty() || declarations.empty())
    return {};
  const auto *alias = dyn_cast<TypedefNameDecl>(declarations.back());
  return alias && !alias->isInvalidDecl() ? alias->getUnderlyingType() : QualType();
}

bool Compiler::complete(QualType type) {
  if (!instance_.getSema().isCompleteType(endOfUnit(), type))
    return false;
  const TagDecl *tag = type->getBaseElementTypeUnsafe()->getAsTagDecl();
  return !tag || !tag->isInvalidDecl();
}

void Compiler::declareImplicitMembers(CXXRecordDecl &record) {
  instance_.getSema().ForceDeclarationOfImplicitMembers(&record);
}

void Compiler::deduceResult(FunctionDecl &function) {
  if (function.getReturnType()->isUndeducedType())
    instance_.getSema().DeduceReturnType(&function, endOfUnit(), /*Diagnose=*/false);
}

FunctionDecl *Compiler::instantiate(FunctionTemplateDecl &pattern, QualType argument) {
  takeError();
  const std::vector same(pattern.getTemplateParameters()->size(),
                         TemplateArgument(argument.getCanonicalType()));
  const auto *arguments = TemplateArgumentList::CreateCopy(context(), same);
  FunctionDecl *function =
      instance_.getSema().InstantiateFunctionDeclaration(&pattern, arguments, endOfUnit());
  return takeError().empty() ? function : nullptr;
}

} // namespace allele::ast

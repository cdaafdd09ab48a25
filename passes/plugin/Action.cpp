// Coverage mapping must be on before Clang creates its code generator, and the only plugin hook that runs so
// early replaces the main action. So this action recreates the one that the user asked for, and wraps it.
#include "passes/plugin/Declarations.h"
#include "passes/plugin/Settings.h"
#include "passes/thunks/ThunkConsumer.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/FrontendTool/Utils.h>

using namespace clang;

namespace allele::plugin {
namespace {

/// Only WrapperFrontendAction may call another action's protected members.
struct Original : WrapperFrontendAction {
  using WrapperFrontendAction::BeginInvocation;
  using WrapperFrontendAction::BeginSourceFileAction;
  using WrapperFrontendAction::CreateASTConsumer;
  using WrapperFrontendAction::EndSourceFile;
  using WrapperFrontendAction::ExecuteAction;
  using WrapperFrontendAction::PrepareToExecuteAction;
  using WrapperFrontendAction::WrapperFrontendAction;

  CodeGenAction *codeGeneration() const { return dynamic_cast<CodeGenAction *>(WrappedAction.get()); }
};

/// Loading the plugin overwrote the choice of action, so the command line is parsed again.
bool restoreChosenAction(CompilerInstance &compiler) {
  std::vector<const char *> arguments;
  for (const std::string &argument : compiler.getCodeGenOpts().CommandLineArgs)
    arguments.push_back(argument.c_str());
  if (arguments.empty()) {
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    diagnostics.Report(diagnostics.getCustomDiagID(
        DiagnosticsEngine::Error,
        "allele: the plugin cannot work with -gno-codeview-command-line; leave it out"));
    return false;
  }
  DiagnosticOptions options;
  DiagnosticsEngine silent(DiagnosticIDs::create(), options, new IgnoringDiagConsumer);
  CompilerInvocation invocation;
  CompilerInvocation::CreateFromArgs(invocation, arguments, silent);
  compiler.getFrontendOpts().ProgramAction = invocation.getFrontendOpts().ProgramAction;
  compiler.getFrontendOpts().ActionName = invocation.getFrontendOpts().ActionName;
  return true;
}

class Action : public PluginASTAction {
public:
  ActionType getActionType() override { return ReplaceAction; }

  bool ParseArgs(const CompilerInstance &constant, const std::vector<std::string> &arguments) override {
    isTracing_ = llvm::is_contained(arguments, "trace");
    auto &compiler = const_cast<CompilerInstance &>(constant);
    if (!restoreChosenAction(compiler))
      return false;
    applySettings(compiler, isTracing_);
    std::unique_ptr<FrontendAction> action = CreateFrontendAction(compiler);
    if (!action)
      return false;
    original_ = std::make_unique<Original>(std::move(action));
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef file) override {
    std::unique_ptr<ASTConsumer> main = original_->CreateASTConsumer(compiler, file);
    const CodeGenAction *codeGeneration = original_->codeGeneration();
    if (!main || !codeGeneration)
      return main;
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    if (!isTracing_)
      consumers.push_back(thunks::createThunkConsumer(compiler));
    consumers.push_back(createDeclarationConsumer(*codeGeneration->getCodeGenerator(), isTracing_));
    consumers.push_back(std::move(main));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  bool BeginInvocation(CompilerInstance &compiler) override {
    original_->setCurrentInput(getCurrentInput());
    original_->setCompilerInstance(&compiler);
    return original_->BeginInvocation(compiler);
  }

  bool BeginSourceFileAction(CompilerInstance &compiler) override {
    original_->setCurrentInput(getCurrentInput());
    allowRedefinitions(compiler);
    return original_->BeginSourceFileAction(compiler);
  }

  bool PrepareToExecuteAction(CompilerInstance &compiler) override {
    return original_->PrepareToExecuteAction(compiler);
  }
  void ExecuteAction() override { original_->ExecuteAction(); }
  void EndSourceFile() override { original_->EndSourceFile(); }
  bool usesPreprocessorOnly() const override { return original_->usesPreprocessorOnly(); }
  TranslationUnitKind getTranslationUnitKind() override { return original_->getTranslationUnitKind(); }
  bool hasPCHSupport() const override { return original_->hasPCHSupport(); }
  bool hasASTFileSupport() const override { return original_->hasASTFileSupport(); }
  bool hasIRSupport() const override { return original_->hasIRSupport(); }
  bool hasCodeCompletionSupport() const override { return original_->hasCodeCompletionSupport(); }

private:
  std::unique_ptr<Original> original_;
  bool isTracing_ = false;
};

const FrontendPluginRegistry::Add<Action> registration("allele", "Prepares code for test generation");

} // namespace
} // namespace allele::plugin

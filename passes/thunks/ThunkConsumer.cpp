#include "passes/thunks/ThunkConsumer.h"

#include "passes/thunks/Injector.h"

#include <clang/AST/ASTConsumer.h>

#include <exception>

namespace allele::thunks {
namespace {

class ThunkConsumer : public clang::ASTConsumer {
public:
  explicit ThunkConsumer(clang::CompilerInstance &instance) : compiler_(instance) {}

  void HandleTranslationUnit(clang::ASTContext &) override {
    if (compiler_.hasFailed())
      return;
    // Clang is built without exceptions, so none may unwind into it.
    try {
      injectThunks(compiler_);
    } catch (const std::exception &error) {
      compiler_.reportError(error.what());
    }
  }

private:
  ast::Compiler compiler_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> createThunkConsumer(clang::CompilerInstance &compiler) {
  return std::make_unique<ThunkConsumer>(compiler);
}

} // namespace allele::thunks

#include "passes/thunks/ThunkConsumer.h"

#include <clang/AST/ASTConsumer.h>

namespace allele::thunks {

std::unique_ptr<clang::ASTConsumer> createThunkConsumer(clang::CompilerInstance &) {
  return std::make_unique<clang::ASTConsumer>();
}

} // namespace allele::thunks

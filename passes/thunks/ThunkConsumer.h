#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace allele::thunks {

/// At the end of the unit, adds a thunk per callable and the globals ALLELE_INTERFACE_SYMBOL and
/// ALLELE_THUNKS_SYMBOL. It must run before the code generator, and only for actions that have one.
std::unique_ptr<clang::ASTConsumer> createThunkConsumer(clang::CompilerInstance &compiler);

} // namespace allele::thunks

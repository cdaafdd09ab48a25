#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

namespace allele::plugin {

/// Leaves analysis::kDeclarationsMetadata in the generator's module: the subject's classes, functions,
/// parameters, fields and globals, which function touches which variable, and virtual calls by name. In the
/// IR, bit-fields and members of unions cannot be told apart. It leaves the mutants too, and if it
/// `isTracing`, those alone. It must run before the generator.
std::unique_ptr<clang::ASTConsumer> createDeclarationConsumer(clang::CodeGenerator &generator,
                                                              bool isTracing);

} // namespace allele::plugin

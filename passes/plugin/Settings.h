#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace allele::plugin {

/// Switches on what the passes need from Clang, and switches off, with a warning, what collides with them.
/// It applies to every action, so that preprocessed output and precompiled headers agree with the
/// compilation.
void applySettings(clang::CompilerInstance &compiler, bool isTracing);

/// Call once the preprocessor exists: the subject may define a macro of applySettings' itself, without a
/// warning.
void allowRedefinitions(clang::CompilerInstance &compiler);

} // namespace allele::plugin

// The names of what a unit defines and uses.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace allele::analysis {

std::string absolutePath(llvm::StringRef path);

/// Whether other units may mean the same function by its name. Each has a `main` of its own.
bool isShared(const llvm::Function &function);

/// As in model::Function::key.
std::string keyOf(llvm::StringRef symbol, bool isInternal, const llvm::Module &module);
std::string keyOf(const llvm::Function &function);

/// Qualified, without parameters.
std::string readableName(llvm::StringRef symbol);
/// Without its scope either: "find", "~Parser".
std::string baseName(llvm::StringRef symbol);
bool isInStandardNamespace(llvm::StringRef symbol);

/// What model::Code::imports describes.
std::vector<llvm::GlobalValue *> findImports(llvm::Module &module);

} // namespace allele::analysis

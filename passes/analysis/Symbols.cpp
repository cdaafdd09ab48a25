#include "passes/analysis/Symbols.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <cstdlib>

using namespace llvm;

namespace allele::analysis {
namespace {

using NamePart = char *(ItaniumPartialDemangler::*)(char *, std::size_t *) const;

std::string demangled(StringRef symbol, NamePart part) {
  std::string mangled = symbol.str();
  ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(mangled.c_str()))
    return mangled;
  if (!demangler.isFunction())
    return demangle(mangled);
  const std::unique_ptr<char, void (*)(void *)> buffer((demangler.*part)(nullptr, nullptr), std::free);
  std::string name = buffer ? buffer.get() : mangled;
  for (std::size_t tag = 0; (tag = name.find("[abi:")) != std::string::npos;)
    name.erase(tag, name.find(']', tag) - tag + 1);
  return name;
}

bool belongsToARuntime(StringRef symbol) {
  static const Regex pattern("^(llvm\\.|__allele|allele[_.]|__cxa_|__gxx_|__gcc_|_Unwind_|__dynamic_cast$|"
                             "__dso_handle$|__atomic_|__cpu_|__(mul|div)[hsdxt]c3$|"
                             "_Z(nw|na|dl|da)|"         // new and delete
                             "_ZT[IS](PK?)?D?[a-z]$)"); // the type_info of built-in types
  return pattern.match(symbol) || isInStandardNamespace(symbol);
}

} // namespace

std::string absolutePath(StringRef path) {
  SmallString<256> absolute(path);
  if (sys::fs::make_absolute(absolute))
    return path.str();
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute.str().str();
}

bool isShared(const Function &function) {
  return !function.hasLocalLinkage() && function.getName() != "main";
}

std::string keyOf(StringRef symbol, bool isInternal, const Module &module) {
  return isInternal ? symbol.str() + '@' + absolutePath(module.getSourceFileName()) : symbol.str();
}

std::string keyOf(const Function &function) {
  return keyOf(function.getName(), !isShared(function), *function.getParent());
}

std::string readableName(StringRef symbol) {
  return demangled(symbol, &ItaniumPartialDemangler::getFunctionName);
}

std::string baseName(StringRef symbol) {
  return demangled(symbol, &ItaniumPartialDemangler::getFunctionBaseName);
}

bool isInStandardNamespace(StringRef symbol) {
  static const Regex pattern("^_Z(T[VTIS]|Tv[0-9n_]+|Th[0-9n_]+)?(N[VK]*[RO]?)?"
                             "(S[tabsiod]|9__gnu_cxx|10__cxxabiv1)");
  return pattern.match(symbol);
}

std::vector<GlobalValue *> findImports(Module &module) {
  std::vector<GlobalValue *> imports;
  for (GlobalValue &global : module.global_values()) {
    // A weak reference may be null by design, and a thread-local has no constant address.
    if (!global.isDeclaration() || global.hasExternalWeakLinkage() || global.isThreadLocal())
      continue;
    global.removeDeadConstantUsers();
    if (!global.use_empty() && !belongsToARuntime(global.getName()))
      imports.push_back(&global);
  }
  return imports;
}

} // namespace allele::analysis

#include "driver/project/Symbols.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>

#include <dlfcn.h>

namespace allele::project {
namespace {

using namespace llvm;
using namespace llvm::object;

bool isAlwaysDefined(const std::string &name) {
  // A handle is searched with all that it depends on: here, the C library, libm and libgcc.
  static void *const standard = dlopen("libstdc++.so.6", RTLD_LAZY);
  return name.starts_with("__") || name.starts_with("allele_") || name == "_GLOBAL_OFFSET_TABLE_" ||
         name == "atexit" || dlsym(standard, name.c_str()) != nullptr;
}

void addSymbols(const ELFObjectFileBase &file, Symbols &symbols) {
  const bool isShared = !file.isRelocatableObject();
  for (const ELFSymbolRef &symbol : isShared ? file.getDynamicSymbolIterators() : file.symbols()) {
    const std::uint32_t flags = expectedToOptional(symbol.getFlags()).value_or(0);
    const std::string name = expectedToOptional(symbol.getName()).value_or("").str();
    const bool isWeak = (flags & (SymbolRef::SF_Weak | SymbolRef::SF_Common)) != 0 ||
                        symbol.getBinding() == ELF::STB_GNU_UNIQUE;
    if ((flags & SymbolRef::SF_Global) == 0)
      continue;
    if ((flags & SymbolRef::SF_Undefined) != 0) {
      if (!isShared && !isWeak && !isAlwaysDefined(name))
        symbols.undefined.push_back(name);
    } else if (name == "main" || name.starts_with("__allele_main.")) {
      symbols.hasMain = true;
    } else if (!name.starts_with("__odr_") && !name.starts_with("__allele")) {
      (isWeak ? symbols.weak : symbols.strong).push_back(name);
    }
  }
}

} // namespace

std::optional<Symbols> readSymbols(const std::filesystem::path &path) {
  const std::optional<OwningBinary<Binary>> binary = expectedToOptional(createBinary(path.string()));
  Symbols symbols;
  if (const auto *file = binary ? dyn_cast<ELFObjectFileBase>(binary->getBinary()) : nullptr) {
    addSymbols(*file, symbols);
    // GCC's objects for link-time optimisation keep their symbols to themselves.
    return is_contained(symbols.weak, "__gnu_lto_slim") ? std::nullopt : std::optional(symbols);
  }
  const auto *archive = binary ? dyn_cast<Archive>(binary->getBinary()) : nullptr;
  if (!archive)
    return std::nullopt;
  Error error = Error::success();
  for (const Archive::Child &child : archive->children(error))
    if (const auto member = expectedToOptional(child.getAsBinary());
        member && isa<ELFObjectFileBase>(**member))
      addSymbols(cast<ELFObjectFileBase>(**member), symbols);
  return errorToBool(std::move(error)) ? std::nullopt : std::optional(symbols);
}

void SymbolTable::add(const Symbols &symbols, const std::string &origin) {
  for (const std::string &name : symbols.strong) {
    strong_.emplace(name, origin);
    undefined_.erase(name);
  }
  for (const std::string &name : symbols.weak) {
    weak_.insert(name);
    undefined_.erase(name);
  }
  for (const std::string &name : symbols.undefined)
    if (!strong_.contains(name) && !weak_.contains(name))
      undefined_.insert(name);
}

bool SymbolTable::needs(const Symbols &symbols) const {
  const auto isUndefined = [&](const std::string &name) { return undefined_.contains(name); };
  return any_of(symbols.strong, isUndefined) || any_of(symbols.weak, isUndefined);
}

std::string SymbolTable::findClash(const Symbols &symbols) const {
  for (const std::string &name : symbols.strong)
    if (const auto first = strong_.find(name); first != strong_.end())
      return demangle(name) + " is defined in " + first->second + " too";
  return "";
}

} // namespace allele::project

#include "passes/instrument/Linkage.h"

#include "passes/analysis/Symbols.h"
#include "passes/instrument/Emit.h"
#include "runtime/abi/Abi.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/MD5.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace allele::instrument {
namespace {

constexpr StringLiteral kIntercepted[] = {
#define ALLELE_INTERCEPTED(NAME) #NAME,
#include "runtime/abi/Intercepted.def"
};

/// Of the functions that only read, these have interceptors that leave nothing in __allele_carried.
constexpr StringLiteral kLengths[] = {"strlen", "strnlen", "wcslen"};

/// `Holder` is a function or a call.
template <class Holder>
void adjustAttributes(Holder &holder, StringRef name) {
  // With the size known, an overflow would be reported by a vaguer check than the heap's own.
  holder.removeFnAttr(Attribute::AllocSize);
  holder.removeFnAttr(Attribute::AllocKind);
  // A fault is located by its call's line.
  holder.addFnAttr(Attribute::NoMerge);
  if (holder.getAttributes().hasFnAttr(Attribute::Memory) && !is_contained(kLengths, name))
    holder.setMemoryEffects(holder.getMemoryEffects() | MemoryEffects::inaccessibleMemOnly());
}

/// Reads the import's address as the linker left it; the optimiser would assume that it is not null.
Value *emitChoice(IRBuilderBase &builder, Constant *slot, Function &stub) {
  Value *address = unchecked(builder.CreateLoad(builder.getPtrTy(), slot));
  return builder.CreateSelect(builder.CreateIsNull(address), &stub, address);
}

/// Finds the offsets at which `data` holds `target`.
void findSlots(const Constant &data, const Constant &target, std::uint64_t offset, const DataLayout &layout,
               SmallVectorImpl<std::uint64_t> &offsets) {
  if (&data == &target)
    offsets.push_back(offset);
  if (!isa<ConstantStruct, ConstantArray>(data))
    return;
  auto *record = dyn_cast<StructType>(data.getType());
  for (const Use &element : data.operands()) {
    const unsigned index = element.getOperandNo();
    const TypeSize start = record ? layout.getStructLayout(record)->getElementOffset(index)
                                  : layout.getTypeAllocSize(element->getType()) * index;
    findSlots(*cast<Constant>(element), target, offset + start, layout, offsets);
  }
}

/// A table of function pointers is put right by a constructor that runs before the subject's.
void patchTables(Function &import, Constant *slot, Function &stub) {
  if (none_of(import.users(), IsaPred<Constant>))
    return;
  Module &module = *import.getParent();
  std::optional<IRBuilder<>> builder;
  for (GlobalVariable &table : module.globals()) {
    SmallVector<std::uint64_t> offsets;
    // The copy of a shared table that the linker keeps may be read-only.
    if (table.hasUniqueInitializer() && !table.isThreadLocal() && !table.hasSection())
      findSlots(*table.getInitializer(), import, 0, module.getDataLayout(), offsets);
    for (const std::uint64_t offset : offsets) {
      if (!builder) {
        Function *constructor = createSanitizerCtor(module, ("__allele_patch." + import.getName()).str());
        appendToGlobalCtors(module, constructor, /*Priority=*/2);
        builder.emplace(constructor->getEntryBlock().getTerminator());
      }
      table.setConstant(false);
      builder->CreateStore(emitChoice(*builder, slot, stub),
                           builder->CreatePtrAdd(&table, builder->getInt64(offset)));
    }
  }
}

void fallBackOnStub(Function &import, Constant *slot, Function &stub) {
  for (Use &use : make_early_inc_range(import.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      continue;
    const auto *phi = dyn_cast<PHINode>(user);
    IRBuilder<> builder(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
    use.set(emitChoice(builder, slot, stub));
  }
  patchTables(import, slot, stub);
}

} // namespace

void interceptLibraryCalls(Module &module) {
  for (const StringRef name : kIntercepted) {
    Function *original = module.getFunction(name);
    if (!original || !original->isDeclarationForLinker())
      continue;
    for (User *user : original->users())
      if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledOperand() == original)
        adjustAttributes(*call, name);
    const std::string interceptor = ("__allele_" + name).str();
    if (Function *existing = module.getFunction(interceptor)) {
      original->replaceAllUsesWith(existing);
      original->eraseFromParent();
      continue;
    }
    original->deleteBody();
    original->setName(interceptor);
    adjustAttributes(*original, name);
  }
}

void keepAllocations(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        call->removeFnAttr(Attribute::Builtin);
}

GlobalVariable *bindImports(Module &module, ArrayRef<GlobalValue *> imports) {
  auto *type = ArrayType::get(PointerType::getUnqual(module.getContext()), imports.size());
  GlobalVariable *table = emitData(module, "__allele_imports", Constant::getNullValue(type));
  table->setConstant(false);
  table->setExternallyInitialized(true);
  IRBuilder<> constants(module.getContext());
  for (const auto [index, import] : enumerate(imports)) {
    // Linkers refuse to leave a hidden symbol undefined.
    import->setVisibility(GlobalValue::DefaultVisibility);
    auto *function = dyn_cast<Function>(import);
    if (Function *stub = module.getFunction((ALLELE_STUB_PREFIX + import->getName()).str()); stub && function)
      fallBackOnStub(*function, cast<Constant>(constants.CreateConstInBoundsGEP2_64(type, table, 0, index)),
                     *stub);
  }
  table->setInitializer(ConstantArray::get(type, SmallVector<Constant *>(imports)));
  return table;
}

void renameMain(Module &module) {
  if (Function *main = module.getFunction("main"); main && !main->isDeclaration())
    main->setName("__allele_main." + utohexstr(MD5Hash(analysis::absolutePath(module.getSourceFileName()))));
}

void gatherGlobals(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    // The nameless one is AddressSanitizer's description of the others.
    if (global.isDeclarationForLinker() || global.isConstant() || global.isThreadLocal() ||
        global.hasSection() || !global.hasName() || global.getName().starts_with("llvm.") ||
        global.isExternallyInitialized())
      continue;
    if (global.hasCommonLinkage())
      global.setLinkage(GlobalValue::WeakAnyLinkage);
    // As `#pragma clang section` does. Unlike an explicit section, this keeps zeroes out of the file.
    global.addAttribute("data-section", ALLELE_DATA_SECTION);
    global.addAttribute("bss-section", ALLELE_ZERO_SECTION);
  }
}

} // namespace allele::instrument

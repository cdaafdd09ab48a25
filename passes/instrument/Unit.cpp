#include "passes/instrument/Unit.h"

#include "passes/instrument/Emit.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <cstddef>

using namespace llvm;

namespace allele::instrument {
namespace {

constexpr StringLiteral kBegunUnit = "__allele_unit.begun";
constexpr StringLiteral kFinishedUnit = "__allele_unit";

/// An AlleleUnit's initialiser, as words that are set by their offsets in the C struct.
class Words {
public:
  explicit Words(Module &module) : module_(module) {
    const GlobalVariable *begun = module.getNamedGlobal(kBegunUnit);
    for (unsigned index = 0; index < sizeof(AlleleUnit) / sizeof(void *); ++index)
      words_.push_back(begun ? begun->getInitializer()->getAggregateElement(index) : pointer(nullptr));
  }

  Constant *pointer(Constant *value) const { return value ? value : ConstantPointerNull::get(type()); }
  Constant *number(std::uint64_t value) const {
    return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(module_.getContext()), value), type());
  }
  Constant *array(ArrayRef<Constant *> words) const {
    return ConstantArray::get(ArrayType::get(type(), words.size()), words);
  }

  void set(std::size_t offset, Constant *value) { words_[offset / sizeof(void *)] = pointer(value); }
  void setTable(std::size_t offset, const Twine &name, ArrayRef<Constant *> words) {
    set(offset, emitData(module_, name, array(words)));
  }
  /// Their size is the next word.
  void setBytes(std::size_t offset, const Twine &name, StringRef bytes) {
    set(offset, emitData(module_, name, ConstantDataArray::getString(module_.getContext(), bytes, false)));
    set(offset + sizeof(void *), number(bytes.size()));
  }
  Constant *all() const { return array(words_); }

private:
  PointerType *type() const { return PointerType::getUnqual(module_.getContext()); }

  Module &module_;
  SmallVector<Constant *> words_;
};

/// Pairs of words, as AlleleConstructor.
SmallVector<Constant *> takeConstructors(Module &module, const Words &unit) {
  SmallVector<Constant *> words;
  if (GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors")) {
    for (const Value *entry : list->getInitializer()->operand_values()) {
      const auto *fields = cast<Constant>(entry);
      auto *function = dyn_cast<Function>(fields->getAggregateElement(1));
      if (!function)
        continue;
      // An inline variable's initialiser must outlive its comdat. A guard lets only one of the copies act.
      if (function->hasLocalLinkage())
        function->setComdat(nullptr);
      words.append(
          {unit.number(cast<ConstantInt>(fields->getAggregateElement(0U))->getZExtValue()), function});
    }
    list->eraseFromParent();
  }
  if (GlobalVariable *list = module.getNamedGlobal("llvm.global_dtors"))
    list->eraseFromParent();
  return words;
}

/// Pairs of words, as AlleleThreadLocal.
SmallVector<Constant *> listThreadLocals(Module &module, const Words &unit) {
  SmallVector<Constant *> words;
  for (GlobalVariable &global : module.globals()) {
    if (!global.isThreadLocal() || global.isDeclarationForLinker() || global.isConstant())
      continue;
    Function *address =
        Function::Create(FunctionType::get(global.getType(), false), GlobalValue::InternalLinkage,
                         "__allele_address." + global.getName(), module);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", address));
    builder.CreateRet(builder.CreateThreadLocalAddress(&global));
    words.append({address, unit.number(module.getDataLayout().getTypeAllocSize(global.getValueType()))});
  }
  return words;
}

} // namespace

std::string listFunctionsAndWrite(Module &module, std::span<const ProbeArrays> functions) {
  const Words unit(module);
  SmallVector<Constant *> arrays;
  for (const ProbeArrays &function : functions)
    arrays.append({unit.pointer(function.counters), unit.pointer(function.watch),
                   unit.pointer(function.switches), unit.pointer(function.mutated)});
  emitData(module, ALLELE_FUNCTIONS_SYMBOL, unit.array(arrays));

  SmallVector<char, 0> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  return {bitcode.begin(), bitcode.end()};
}

void beginUnit(Module &module, const model::Code &code, std::string_view bitcode, GlobalVariable *imports) {
  Words unit(module);
  unit.set(offsetof(AlleleUnit, version), unit.number(ALLELE_ABI_VERSION));
  if (GlobalVariable *interface = module.getNamedGlobal(ALLELE_INTERFACE_SYMBOL)) {
    omitRedZones(*interface);
    unit.set(offsetof(AlleleUnit, interface), interface);
    unit.set(offsetof(AlleleUnit, interfaceSize),
             unit.number(module.getDataLayout().getTypeAllocSize(interface->getValueType())));
  }
  unit.set(offsetof(AlleleUnit, thunks), module.getNamedGlobal(ALLELE_THUNKS_SYMBOL));

  unit.setBytes(offsetof(AlleleUnit, code), "__allele_code", model::encode(code));
  unit.setBytes(offsetof(AlleleUnit, bitcode), "__allele_bitcode", bitcode);
  unit.set(offsetof(AlleleUnit, functions), module.getNamedGlobal(ALLELE_FUNCTIONS_SYMBOL));
  unit.set(offsetof(AlleleUnit, functionCount), unit.number(code.functions.size()));
  unit.set(offsetof(AlleleUnit, imports), imports);

  GlobalVariable *global = emitData(module, kBegunUnit, unit.all());
  global->setLinkage(GlobalValue::InternalLinkage);
  global->setConstant(false);
  global->setSection(ALLELE_UNITS_SECTION);
  global->setAlignment(Align(alignof(AlleleUnit)));
  appendToUsed(module, global);
}

void finishUnit(Module &module) {
  Words unit(module);
  const SmallVector<Constant *> constructors = takeConstructors(module, unit);
  unit.setTable(offsetof(AlleleUnit, constructors), "__allele_constructors", constructors);
  unit.set(offsetof(AlleleUnit, constructorCount), unit.number(constructors.size() / 2));
  const SmallVector<Constant *> threadLocals = listThreadLocals(module, unit);
  unit.setTable(offsetof(AlleleUnit, threadLocals), "__allele_thread_locals", threadLocals);
  unit.set(offsetof(AlleleUnit, threadLocalCount), unit.number(threadLocals.size() / 2));

  GlobalVariable *global = module.getNamedGlobal(kBegunUnit);
  global->setInitializer(unit.all());
  global->setName(kFinishedUnit);
}

UnitState stateOfUnit(const Module &module) {
  if (module.getNamedGlobal(kBegunUnit))
    return UnitState::Begun;
  return module.getNamedGlobal(kFinishedUnit) ? UnitState::Finished : UnitState::Absent;
}

} // namespace allele::instrument

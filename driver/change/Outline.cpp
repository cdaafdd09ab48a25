#include "driver/change/Outline.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace allele::change {
namespace {

/// Ends a name that is made of contents. Where two are equal, LLVM puts a number after it.
constexpr StringRef kMark = "$same";

bool isAnonymous(const Value &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->hasPrivateLinkage() && variable->isConstant();
}

std::size_t hashOf(StringRef text) {
  std::string bare;
  for (StringRef part; !text.empty(); bare += part) {
    std::tie(part, text) = text.split(kMark);
    if (text.starts_with("."))
      text = text.drop_front().drop_while(isDigit);
  }
  return std::hash<std::string>()(bare);
}

template <class Printable>
std::string textOf(const Printable &thing) {
  std::string text;
  raw_string_ostream(text) << thing;
  return text;
}

/// Literals and types are numbered in the order of their use, so this names them after what they hold.
class Namer {
public:
  void name(Type &type) {
    if (!named_.insert(&type).second)
      return;
    std::string contents;
    for (Type *part : type.subtypes()) {
      name(*part);
      auto *record = dyn_cast<StructType>(part);
      contents += (record && record->hasName() ? record->getName().str() : textOf(*part)) + ',';
    }
    if (auto *record = dyn_cast<StructType>(&type); record && !record->isLiteral())
      record->setName(nameFor(contents + (record->isPacked() ? "packed" : "")));
  }

  void name(Constant &constant) {
    if ((isa<GlobalValue>(constant) && !isAnonymous(constant)) || !named_.insert(&constant).second)
      return;
    for (Value *operand : constant.operand_values())
      if (auto *part = dyn_cast<Constant>(operand))
        name(*part);
    if (auto *literal = dyn_cast<GlobalVariable>(&constant))
      literal->setName(nameFor(textOf(*literal->getInitializer())));
  }

private:
  static std::string nameFor(StringRef contents) { return ("x" + utohexstr(hashOf(contents)) + kMark).str(); }

  DenseSet<const void *> named_;
};

/// Attributes and metadata are numbered too. Gives the former in words.
std::string takeNumbered(Function &function) {
  LLVMContext &context = function.getContext();
  std::string attributes = function.getAttributes().getFnAttrs().getAsString();
  function.setAttributes(function.getAttributes().removeFnAttributes(context));
  function.clearMetadata();
  for (Instruction &instruction : instructions(function)) {
    instruction.dropUnknownNonDebugMetadata();
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    attributes += call->getAttributes().getFnAttrs().getAsString();
    call->setAttributes(call->getAttributes().removeFnAttributes(context));
    // A test that passes never sees the line of an assertion.
    if (call->getCalledOperand()->getName() == "__assert_fail" && call->arg_size() > 2)
      call->setArgOperand(2, Constant::getNullValue(call->getArgOperand(2)->getType()));
  }
  return attributes;
}

void addUses(const User &user, Symbols &uses, DenseSet<const Value *> &seen) {
  for (const Value *operand : user.operand_values())
    if (!isa_and_nonnull<Constant>(operand) || isa<ConstantData>(operand) || !seen.insert(operand).second)
      continue;
    else if (isa<GlobalValue>(operand) && !isAnonymous(*operand))
      uses.insert(operand->getName().str());
    else
      addUses(*cast<User>(operand), uses, seen);
}

void addFingerprints(Module &module, Outline &outline) {
  Namer namer;
  for (StructType *type : module.getIdentifiedStructTypes())
    namer.name(*type);
  for (GlobalVariable &variable : module.globals())
    namer.name(variable);
  std::map<const Value *, std::string> texts;
  for (Function &function : module)
    texts[&function] = takeNumbered(function);
  ModuleSlotTracker slots(&module, /*ShouldInitializeAllMetadata=*/false);
  for (const GlobalValue &value : module.global_values())
    if (const auto definition = outline.find(value.getName().str()); definition != outline.end()) {
      raw_string_ostream text(texts[&value]);
      value.print(text, slots);
      definition->second.fingerprint = hashOf(text.str());
    }
  outline["llvm.global_ctors"].fingerprint ^= hashOf(module.getModuleInlineAsm());
}

} // namespace

Outline readOutline(const std::filesystem::path &bitcode, bool withFingerprints) {
  LLVMContext context;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(bitcode.string(), problem, context);
  if (!module)
    throw std::runtime_error("cannot read what Clang has written: " + problem.getMessage().str());
  Outline outline;
  for (const GlobalValue &value : module->global_values()) {
    if (value.isDeclaration() || isAnonymous(value))
      continue;
    Definition &definition = outline[value.getName().str()];
    DenseSet<const Value *> seen;
    addUses(value, definition.uses, seen);
    if (const auto *function = dyn_cast<Function>(&value)) {
      definition.isFunction = true;
      for (const Instruction &instruction : instructions(*function))
        addUses(instruction, definition.uses, seen);
    }
  }
  if (withFingerprints)
    addFingerprints(*module, outline);
  return outline;
}

} // namespace allele::change

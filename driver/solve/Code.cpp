#include "driver/solve/Code.h"

#include "driver/solve/Preparation.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>

using namespace llvm;

namespace allele::solve {
namespace {

constexpr StringLiteral kFirstCounter = "allele-first-counter";
constexpr StringLiteral kFirstSwitch = "allele-first-switch";

std::optional<std::uint32_t> numberOn(const GlobalVariable &variable, StringRef attribute) {
  std::uint32_t number = 0;
  return variable.getAttribute(attribute).getValueAsString().getAsInteger(10, number) ? std::nullopt
                                                                                      : std::optional(number);
}

std::string thunksOf(std::size_t unit) {
  return "allele.thunks." + std::to_string(unit);
}

std::unique_ptr<Module> readUnit(const solving::Subject::Unit &unit, std::size_t index,
                                 LLVMContext &context) {
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule({unit.bitcode, "unit"}, context);
  if (!module)
    throw std::runtime_error(toString(module.takeError()));
  GlobalVariable *table = (*module)->getNamedGlobal(ALLELE_FUNCTIONS_SYMBOL);
  const auto number = [&](std::size_t field, StringRef attribute, ArrayRef<std::uint32_t> firsts) {
    for (const auto [function, first] : enumerate(firsts))
      if (auto *bytes = dyn_cast<GlobalVariable>(table->getInitializer()->getAggregateElement(
              (sizeof(AlleleFunction) * function + field) / sizeof(void *))))
        bytes->addAttribute(attribute, std::to_string(first));
  };
  number(offsetof(AlleleFunction, counters), kFirstCounter, unit.firstCounters);
  number(offsetof(AlleleFunction, switches), kFirstSwitch, unit.firstSwitches);
  // Nothing else refers to the mutated copies, and the linker would leave them behind.
  table->setName("allele.functions." + std::to_string(index));
  table->setLinkage(GlobalValue::ExternalLinkage);
  if (GlobalVariable *thunks = (*module)->getNamedGlobal(ALLELE_THUNKS_SYMBOL)) {
    thunks->setName(thunksOf(index));
    thunks->setLinkage(GlobalValue::ExternalLinkage);
  }
  // Units that were compiled with other flags must link all the same.
  if (NamedMDNode *flags = (*module)->getModuleFlagsMetadata()) {
    flags->eraseFromParent();
    (*module)->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  }
  return std::move(*module);
}

void addUsers(const Value &value, SmallPtrSetImpl<const Function *> &functions) {
  for (const User *user : value.users())
    if (const auto *instruction = dyn_cast<Instruction>(user))
      functions.insert(instruction->getFunction());
    else if (isa<ConstantExpr>(user))
      addUsers(*user, functions);
}

const Function *onlyUserOf(const Value &value) {
  SmallPtrSet<const Function *, 2> functions;
  addUsers(value, functions);
  return functions.size() == 1 ? *functions.begin() : nullptr;
}

} // namespace

std::optional<std::uint32_t> firstCounterOf(const GlobalVariable &variable) {
  return numberOn(variable, kFirstCounter);
}

std::optional<std::uint32_t> switchOf(const CallBase &hook) {
  APInt offset(64, 0);
  const auto *switches = dyn_cast<GlobalVariable>(
      hook.getArgOperand(0)->stripAndAccumulateConstantOffsets(hook.getDataLayout(), offset, true));
  const std::optional<std::uint32_t> first = switches ? numberOn(*switches, kFirstSwitch) : std::nullopt;
  return first ? std::optional<std::uint32_t>(*first + offset.getZExtValue()) : first;
}

Code::Code(const solving::Subject &subject)
    : module_(std::make_unique<Module>("subject", context_)), tracksReads_(subject.tracksReads) {
  // By default, an error would end the process with no word of the cause.
  context_.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Linker linker(*module_);
  for (const auto [index, unit] : enumerate(subject.units))
    if (linker.linkInModule(readUnit(unit, index, context_)))
      throw std::runtime_error("the units' bitcode does not link");
  work_ = module_->getInstructionCount();

  library_.emplace(libraryFacts_.emplace(module_->getTargetTriple()));
  for (Function &function : *module_)
    if (function.isDeclaration())
      inferNonMandatoryLibFuncAttrs(function, *library_);
  for (const GlobalVariable &variable : module_->globals())
    for (const auto &[attribute, owners] :
         {std::pair(kFirstCounter, &ofCounters_), std::pair(kFirstSwitch, &ofSwitches_)})
      if (const std::optional<std::uint32_t> first = numberOn(variable, attribute))
        (*owners)[*first] = {onlyUserOf(variable), variable.getValueType()->getArrayNumElements()};
}

const Function *Code::ownerOf(const Owners &owners, std::uint32_t byte) {
  const auto found = owners.lower_bound(byte);
  return found != owners.end() && byte - found->first < found->second.bytes ? found->second.function
                                                                            : nullptr;
}

const Function *Code::functionOf(std::uint32_t counter) const {
  return ownerOf(ofCounters_, counter);
}

const Function *Code::copyWith(std::uint32_t mutant) const {
  return ownerOf(ofSwitches_, mutant);
}

const Function *Code::thunk(std::uint32_t unit, std::uint32_t index) const {
  return cast<Function>(
      module_->getNamedGlobal(thunksOf(unit))->getInitializer()->getAggregateElement(index));
}

std::vector<const Function *> Code::constructors() const {
  std::vector<const Function *> functions;
  if (const GlobalVariable *list = module_->getNamedGlobal("llvm.global_ctors"))
    for (const Value *entry : list->getInitializer()->operand_values())
      if (const auto *function = dyn_cast<Function>(cast<Constant>(entry)->getAggregateElement(1)))
        functions.push_back(function);
  return functions;
}

const Body *Code::bodyOf(const Function &function) {
  const auto [entry, isNew] = bodies_.try_emplace(&function);
  if (isNew && !function.isDeclaration() && !function.isInterposable() && canFollow(function)) {
    auto &own = const_cast<Function &>(function);
    work_ += own.getInstructionCount();
    prepare(own, tracksReads_);
    entry->second = describe(own, [&](const CallBase &call) { return mayWrite(call); });
  }
  return entry->second ? &*entry->second : nullptr;
}

const Ranges &Code::rangesOf(const Body &body) {
  const auto [entry, isNew] = ranges_.try_emplace(&body);
  if (isNew) {
    work_ += 4ULL * body.function->getInstructionCount();
    entry->second = findRanges(*body.function, *library_);
  }
  return entry->second;
}

bool Code::mayWrite(const CallBase &call) {
  if (!isModSet(call.getMemoryEffects().getWithoutLoc(IRMemLocation::InaccessibleMem).getModRef()) ||
      call.isLifetimeStartOrEnd() || (isMarker(call)))
    return false;
  const Function *callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration() || callee->isInterposable())
    return true;
  // While it is being worked out, a recursive call finds the answer that is safe.
  if (const auto [entry, isNew] = mayWrite_.try_emplace(callee, true); !isNew)
    return entry->second;
  const bool writes = any_of(instructions(*callee), [&](const Instruction &instruction) {
    if (const Value *pointer = writtenBy(instruction))
      return !isa<AllocaInst>(getUnderlyingObject(pointer, 0));
    const auto *inner = dyn_cast<CallBase>(&instruction);
    return inner ? !inner->doesNotReturn() && mayWrite(*inner) : instruction.mayWriteToMemory();
  });
  return mayWrite_[callee] = writes;
}

} // namespace allele::solve

#include "passes/analysis/Seeds.h"

#include "passes/analysis/Comparison.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::analysis {
namespace {

constexpr std::size_t kMaxSeeds = 256; // of each kind
constexpr std::size_t kMaxStringSize = 256;
/// A longer table of numbers is more likely a checksum's or a polynomial's than a list of inputs.
constexpr std::size_t kMaxTableSize = 64;
constexpr unsigned kMaxTableDepth = 3;

template <class T>
void addOnce(std::vector<T> &seeds, T seed) {
  if (seeds.size() < kMaxSeeds && !is_contained(seeds, seed))
    seeds.push_back(std::move(seed));
}

void addNumber(const Value *value, model::Function &seeds) {
  if (value->getType()->isVectorTy())
    return;
  if (const auto *integer = dyn_cast<ConstantInt>(value)) {
    if (integer->getValue().isSignedIntN(64) && integer->getBitWidth() > 1)
      addOnce(seeds.integers, integer->getSExtValue());
  } else if (const auto *real = dyn_cast<ConstantFP>(value); real && !real->isNaN()) {
    APFloat number = real->getValueAPF();
    bool losesInformation = false;
    number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &losesInformation);
    addOnce(seeds.reals, number.convertToDouble());
  }
}

void addPointee(const Value *pointer, model::Function &seeds, unsigned depth);

void addContents(const Constant *data, model::Function &seeds, unsigned depth) {
  if (const auto *array = dyn_cast<ConstantDataSequential>(data)) {
    if (array->isString()) {
      if (const StringRef text = array->getAsString().rtrim('\0'); text.size() <= kMaxStringSize)
        addOnce(seeds.strings, text.str());
    } else if (array->getNumElements() <= kMaxTableSize) {
      for (unsigned index = 0; index < array->getNumElements(); ++index)
        addNumber(array->getElementAsConstant(index), seeds);
    }
  } else if (isa<ConstantAggregate>(data)) {
    for (const Value *element : data->operand_values())
      addContents(cast<Constant>(element), seeds, depth);
  } else if (data->getType()->isPointerTy()) {
    addPointee(data, seeds, depth + 1);
  } else {
    addNumber(data, seeds);
  }
}

void addPointee(const Value *pointer, model::Function &seeds, unsigned depth) {
  const auto *global = dyn_cast<GlobalVariable>(pointer->stripInBoundsOffsets());
  // Names that start with _ZT are virtual tables and type information.
  if (global && global->hasInitializer() && depth < kMaxTableDepth && !global->getName().starts_with("_ZT"))
    addContents(global->getInitializer(), seeds, depth);
}

/// Profile names and the messages of assert() are not data.
bool usesOnlyLabels(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && (isa<InstrProfInstBase>(call) || call->doesNotReturn());
}

} // namespace

void collectSeeds(Function &function, model::Function &seeds) {
  for (Instruction &instruction : instructions(function)) {
    if (isPartOfCheck(instruction) || usesOnlyLabels(instruction))
      continue;
    if (const auto *dispatch = dyn_cast<SwitchInst>(&instruction))
      for (const auto &label : dispatch->cases())
        addNumber(label.getCaseValue(), seeds);
    for (const Value *operand : instruction.operand_values())
      if (isa<Constant>(operand) && operand->getType()->isPointerTy())
        addPointee(operand, seeds, 0);
      else if (isa<ICmpInst>(instruction) || isa<ConstantFP>(operand))
        addNumber(operand, seeds);
  }
}

} // namespace allele::analysis

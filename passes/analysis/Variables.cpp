#include "passes/analysis/Variables.h"

#include "passes/analysis/Plan.h"
#include "passes/analysis/SourceText.h"
#include "passes/analysis/Symbols.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace allele::analysis {
namespace {

constexpr StringLiteral kDigits = "0123456789";

bool isScalar(const Type *type) {
  return type->isIntOrPtrTy() || type->isFloatingPointTy();
}

/// What stands for the object all through the function: its own storage, or a pointer that is set only once.
const Value *steadyObjectOf(const Value *address) {
  const auto *load = dyn_cast<LoadInst>(address);
  const auto *slot = load ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
  if (slot && isAllocaPromotable(slot) && count_if(slot->users(), IsaPred<StoreInst>) == 1 &&
      slot->getName().ends_with(".addr"))
    return slot;
  return isa<AllocaInst, GlobalVariable>(address) ? address : nullptr;
}

class Finder {
public:
  Finder(const Plan &plan, SourceText &source) : plan_(plan), source_(source) {}

  std::vector<Track> find() {
    for (Instruction &instruction : instructions(*plan_.function)) {
      const Value *address = getLoadStorePointerOperand(&instruction);
      if (!address || isPartOfCheck(instruction) || !isScalar(getLoadStoreType(&instruction)) ||
          isOfBitField(instruction))
        continue;
      if (const auto *local = dyn_cast<IntrinsicInst>(address);
          local && local->getIntrinsicID() == Intrinsic::threadlocal_address)
        address = local->getArgOperand(0);
      if (Track *track = trackOf(*address))
        track->accesses.push_back(&instruction);
    }
    std::vector<Track> tracks;
    tracks.reserve(tracks_.size());
    for (auto &[identity, track] : tracks_)
      tracks.push_back(std::move(track));
    return tracks;
  }

private:
  static bool isOfBitField(const Instruction &access) {
    return (isa<LoadInst>(access) ? access.getName() : access.getOperand(0)->getName()).starts_with("bf.");
  }

  /// LLVM makes a name unique by adding digits. Empty if the source has no such word, as for a temporary.
  std::string spellingOf(StringRef name) const {
    while (!source_.hasWord(plan_.model.file, name) && !name.empty() && kDigits.contains(name.back()))
      name = name.drop_back();
    return source_.hasWord(plan_.model.file, name) ? name.str() : "";
  }

  Track &add(const Value *object, const Track &track) {
    const auto [place, isNew] = places_.try_emplace({object, track.key}, places_.size());
    return tracks_.try_emplace(place->second, track).first->second;
  }

  Track *trackOf(const Value &address) {
    if (const auto *local = dyn_cast<AllocaInst>(&address)) {
      StringRef stem = local->getName();
      stem.consume_back(".addr");
      const std::string name = spellingOf(stem);
      const bool isResult = local->getName() == "retval" && !plan_.function->getReturnType()->isVoidTy();
      if (name.empty() || name == "this" || isResult || !isScalar(local->getAllocatedType()))
        return nullptr;
      return &add(local, {.key = formatv("{0}:{1}:{2}", plan_.model.file, plan_.model.line, local->getName()),
                          .name = name,
                          .isPrivate = isAllocaPromotable(local)});
    }
    if (const auto *global = dyn_cast<GlobalVariable>(&address)) {
      if (global->isConstant() || global->getName().starts_with("_ZGV"))
        return nullptr;
      // The address of a global's first field is folded to its own.
      if (!isScalar(global->getValueType()))
        return fieldOf(global->getValueType(), 0, *global, "");
      return &add(global, {.key = keyOf(global->getName(), global->hasLocalLinkage(), *global->getParent()),
                           .name = readableName(global->getName())});
    }
    const auto *member = dyn_cast<GEPOperator>(&address);
    if (!member || member->getNumIndices() != 2 || !isa<ConstantInt>(member->getOperand(2)))
      return nullptr;
    return fieldOf(member->getSourceElementType(), cast<ConstantInt>(member->getOperand(2))->getZExtValue(),
                   *member->getPointerOperand(), member->getName());
  }

  Track *fieldOf(Type *type, std::uint64_t index, const Value &object, StringRef name) {
    const auto *record = dyn_cast<StructType>(type);
    if (!record || !record->hasName() || !isScalar(record->getElementType(index)) || name.contains('.'))
      return nullptr;
    // As in "class.ns::Stack.5".
    const StringRef owner = record->getName().split('.').second.split('.').first;
    if (owner == "anon" || owner.starts_with("__") || record->getName().starts_with("union."))
      return nullptr;
    std::string field = spellingOf(name);
    field = field.empty() ? name.rtrim(kDigits).str() : field;
    const Value *steady = steadyObjectOf(&object);
    return &add(steady, {.key = formatv("{0}#{1}", owner, index),
                         .name = field.empty() ? formatv("{0}#{1}", owner, index + 1).str() : field,
                         .isLoose = steady == nullptr});
  }

  const Plan &plan_;
  SourceText &source_;
  std::map<std::pair<const Value *, std::string>, std::size_t> places_;
  std::map<std::size_t, Track> tracks_; // in the order of their first accesses
};

} // namespace

std::vector<Track> findTracks(const Plan &plan, SourceText &source) {
  return Finder(plan, source).find();
}

} // namespace allele::analysis

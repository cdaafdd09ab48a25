#include "driver/solve/Memory.h"

#include "driver/solve/Code.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalAlias.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace allele::solve {
namespace {

/// In a replay, an address is its object's number and then this many bits of offset.
constexpr unsigned kOffsetBits = 32;
constexpr unsigned kUserAddressBits = 47;
constexpr std::uint64_t kNullPageSize = 4096;
constexpr unsigned kDeepestEither = 6;
constexpr std::uint64_t kMostTableEntries = 1024;
/// Of the writes that one read may or may not see.
constexpr std::size_t kMostCasesInProof = 48;
constexpr std::size_t kMostCasesInReplay = 400;
constexpr std::size_t kBeforeAnyWrite = SIZE_MAX;

Term into(ObjectId object, Term offset) {
  offset.object = object;
  return offset;
}

} // namespace

Memory::Memory(Terms &terms, Paths &paths, const DataLayout &layout, Mode mode)
    : terms_(terms), paths_(paths), layout_(layout), mode_(mode), objects_(2), absolute_(1) {
  objects_[absolute_].base = Term::offset(0);
}

Term Memory::create(Storage storage, const std::optional<Term> &size, const Constant *contents) {
  const auto id = static_cast<ObjectId>(objects_.size());
  const Term base = mode_ == Mode::Replay
                        ? Term::offset(std::uint64_t{id} << kOffsetBits)
                        : terms_.add(terms_.resize(terms_.fresh(kUserAddressBits), kAddressWidth),
                                     Term::offset(kNullPageSize));
  objects_.push_back({.storage = storage, .base = base, .size = size, .contents = contents});
  return into(id, Term::offset(0));
}

Term Memory::valueOf(const Constant &constant) {
  const unsigned width = layout_.getTypeSizeInBits(constant.getType()).getKnownMinValue();
  if (constant.isNullValue())
    return Term::of(width, 0);
  if (const auto *integer = dyn_cast<ConstantInt>(&constant); integer && !constant.getType()->isVectorTy())
    return {integer->getValue()};
  if (const auto *real = dyn_cast<ConstantFP>(&constant); real && !constant.getType()->isVectorTy())
    return {real->getValue().bitcastToAPInt()};
  if (const auto *alias = dyn_cast<GlobalAlias>(&constant); alias && !alias->isInterposable())
    return valueOf(*alias->getAliasee());
  if (const auto *global = dyn_cast<GlobalValue>(&constant)) {
    if (const auto known = globals_.find(global); known != globals_.end())
      return known->second;
    const auto *variable = dyn_cast<GlobalVariable>(global);
    if (const std::optional<std::uint32_t> counter = variable ? firstCounterOf(*variable) : std::nullopt)
      return globals_[global] = Term::offset(*counter);
    if (global->hasExternalWeakLinkage() || !isa<GlobalVariable, Function>(global))
      return globals_[global] = terms_.fresh(width);
    const bool isConstant = !variable || variable->isConstant();
    const bool isDefined = variable && variable->hasDefinitiveInitializer();
    const Term pointer =
        create(isConstant ? Storage::Constant : Storage::Shared,
               isDefined ? std::optional(Term::offset(layout_.getTypeAllocSize(variable->getValueType())))
                         : std::nullopt,
               isDefined && (isConstant || mode_ == Mode::Replay) ? variable->getInitializer() : nullptr);
    objects_.back().global = global;
    return globals_[global] = pointer;
  }
  APInt offset(kAddressWidth, 0);
  if (const auto *element = dyn_cast<GEPOperator>(&constant);
      element && element->accumulateConstantOffset(layout_, offset))
    return moved(valueOf(*cast<Constant>(element->getPointerOperand())), {offset});
  if (const auto *conversion = dyn_cast<ConstantExpr>(&constant); conversion && conversion->isCast())
    if (const Term operand = valueOf(*conversion->getOperand(0)); operand.width() == width)
      return operand;
  return terms_.fresh(width);
}

const GlobalValue *Memory::globalAt(const Term &pointer) {
  const Term place = asPointer(pointer);
  return place.isFalse() ? objects_[place.object].global : nullptr;
}

std::optional<Term> Memory::sizeAt(const Term &pointer) {
  return objects_[asPointer(pointer).object].size;
}

Term Memory::asPointer(const Term &term) {
  if (term.object != 0)
    return term;
  if (term.isKnown()) {
    const std::uint64_t id = term.value.getZExtValue() >> kOffsetBits;
    return mode_ == Mode::Replay && id < objects_.size() && isIdentified(id)
               ? into(id, {term.value.getLoBits(kOffsetBits)})
               : into(absolute_, term);
  }
  const auto [entry, isNew] = unknowns_.try_emplace(term.formula, objects_.size());
  if (isNew)
    objects_.push_back({.base = term});
  return into(entry->second, Term::offset(0));
}

Term Memory::flatten(const Term &term) {
  return term.object == 0 ? term : terms_.add(objects_[term.object].base, term);
}

Term Memory::moved(const Term &pointer, const Term &offset) {
  const Term start = asPointer(pointer);
  return into(start.object, terms_.add(start, offset));
}

Term Memory::choose(const Term &condition, const Term &ifTrue, const Term &ifFalse) {
  if (condition.isKnown())
    return condition.isTrue() ? ifTrue : ifFalse;
  if (ifTrue.object == ifFalse.object)
    return into(ifTrue.object, terms_.choose(condition, ifTrue, ifFalse));
  Term address = terms_.choose(condition, flatten(ifTrue), flatten(ifFalse));
  const unsigned depth = 1 + std::max(objects_[ifTrue.object].depth, objects_[ifFalse.object].depth);
  if (depth > kDeepestEither)
    return address;
  objects_.push_back({.storage = Storage::Either,
                      .base = address,
                      .condition = condition,
                      .pointers = {ifTrue, ifFalse},
                      .depth = depth});
  return into(objects_.size() - 1, Term::offset(0));
}

Term Memory::compare(Terms::Predicate predicate, const Term &lhs, const Term &rhs) {
  const bool isEquality = ICmpInst::isEquality(predicate);
  if (lhs.object == rhs.object && (isEquality || lhs.object == 0))
    return terms_.compare(predicate, lhs, rhs);
  if (lhs.object == rhs.object && mode_ == Mode::Replay && isIdentified(lhs.object))
    return terms_.compare(ICmpInst::getSignedPredicate(predicate), lhs, rhs);
  if (isEquality && isIdentified(lhs.object) && lhs.isKnown() && lhs.value.isIntN(kOffsetBits) &&
      rhs.object == 0 && rhs.isFalse())
    return Term::truth(predicate == CmpInst::ICMP_NE);
  return terms_.compare(predicate, flatten(lhs), flatten(rhs));
}

Term Memory::subtract(const Term &lhs, const Term &rhs) {
  return lhs.object == rhs.object ? terms_.subtract(lhs, rhs) : terms_.subtract(flatten(lhs), flatten(rhs));
}

Term Memory::across(const Term &pointer, function_ref<Term(const Term &)> visit) {
  const Term place = asPointer(pointer);
  const Object &object = objects_[place.object];
  if (object.storage != Storage::Either)
    return visit(place);
  const Term ifTrue = across(moved(object.pointers[0], place), visit);
  return choose(object.condition, ifTrue, across(moved(object.pointers[1], place), visit));
}

bool Memory::isShared(ObjectId object) const {
  const Storage storage = objects_[object].storage;
  return mode_ == Mode::Proof && storage != Storage::Private && storage != Storage::Constant;
}

void Memory::log(Write write) {
  if (write.pointer.object != 0 && objects_[write.pointer.object].storage == Storage::Either) {
    const Object &object = objects_[write.pointer.object];
    for (const bool side : {false, true}) {
      Write part = write;
      part.pointer = moved(object.pointers[side], write.pointer);
      part.when = terms_.both(write.when, side ? terms_.negate(object.condition) : object.condition);
      log(std::move(part));
    }
    return;
  }
  (isShared(write.pointer.object) ? sharedWrites_ : objects_[write.pointer.object].writes)
      .push_back(writes_.size());
  writes_.push_back(std::move(write));
}

void Memory::write(const Path *path, const Term &pointer, const Term &value) {
  log({.path = path, .pointer = asPointer(pointer), .size = Term::offset(value.width() / 8), .value = value});
}

void Memory::fill(const Path *path, const Term &pointer, const Term &byte, const Term &size) {
  log({.source = Source::Fill, .path = path, .pointer = asPointer(pointer), .size = size, .value = byte});
}

void Memory::copy(const Path *path, const Term &to, const Term &from, const Term &size) {
  log({.source = Source::Copy, .path = path, .pointer = asPointer(to), .size = size, .value = from});
}

void Memory::forget(const Path *path, const Term &pointer) {
  log({.source = Source::Anything, .path = path, .pointer = asPointer(pointer)});
}

void Memory::forgetShared(const Path *path) {
  if (mode_ == Mode::Proof)
    log({.source = Source::Anything, .path = path});
}

Term Memory::read(const Path *path, const Term &pointer, unsigned size) {
  return readBefore(writes_.size(), path, pointer, size);
}

Term Memory::readBefore(std::size_t end, const Path *path, const Term &pointer, unsigned size) {
  return across(pointer, [&](const Term &place) { return readOne(end, path, place, size); });
}

/// Nothing if they surely have no byte in common.
std::optional<Memory::Overlap> Memory::overlapOf(const Write &write, const Term &pointer, unsigned size) {
  const ObjectId written = write.pointer.object;
  if (written != pointer.object && isIdentified(written) && isIdentified(pointer.object))
    return std::nullopt;
  if (write.source == Source::Anything) {
    // Only a variable is forgotten by itself, as its life starts: no pointer from before leads there.
    const bool applies = written == 0 || written == pointer.object;
    return applies ? std::optional(Overlap{{}, Term::truth(true), Term::truth(true)}) : std::nullopt;
  }
  const Term distance = subtract(pointer, write.pointer);
  const Term length = Term::offset(size);
  const Term startsInside = terms_.isBelow(distance, write.size);
  if (size == 1)
    return startsInside.isFalse() ? std::nullopt
                                  : std::optional(Overlap{distance, startsInside, startsInside});
  const Term touches =
      terms_.either(startsInside, terms_.isBelow(terms_.subtract(Term::offset(0), distance), length));
  if (touches.isFalse())
    return std::nullopt;
  const Term covers =
      write.size.hasSameBits(length)
          ? terms_.equal(distance, Term::offset(0))
          : terms_.both(terms_.compare(CmpInst::ICMP_ULE, length, write.size),
                        terms_.compare(CmpInst::ICMP_ULE, distance, terms_.subtract(write.size, length)));
  return Overlap{distance, touches, covers};
}

Term Memory::readOne(std::size_t end, const Path *path, const Term &pointer, unsigned size) {
  const std::vector<std::uint32_t> &list =
      isShared(pointer.object) ? sharedWrites_ : objects_[pointer.object].writes;
  std::vector<std::pair<Term, Term>> cases;
  std::optional<Term> value;
  for (auto next = llvm::lower_bound(list, end); next != list.begin() && !value;) {
    ++work_;
    const std::uint32_t index = *--next;
    const Write &write = writes_[index];
    const std::optional<Overlap> overlap = overlapOf(write, pointer, size);
    const Term ran = overlap ? terms_.both(paths_.given(write.path, path), write.when) : Term::truth(false);
    if (ran.isFalse())
      continue;
    if (overlap->covers.isFalse() && write.pointer.object == pointer.object) {
      Term whole = flatten(readOne(end, path, pointer, 1));
      for (unsigned byte = 1; byte < size; ++byte)
        whole = terms_.join(readOne(end, path, moved(pointer, Term::offset(byte)), 1), whole);
      return whole;
    }
    if (cases.size() >= (mode_ == Mode::Proof ? kMostCasesInProof : kMostCasesInReplay)) {
      value = anything(index, pointer, size);
    } else if (!overlap->covers.isFalse()) {
      const Term part = write.source == Source::Anything ? anything(index, pointer, size)
                                                         : partOf(index, overlap->distance, size);
      if (const Term sees = terms_.both(ran, overlap->covers); sees.isTrue())
        value = part;
      else
        cases.emplace_back(sees, part);
    }
    if (!value && mode_ == Mode::Proof && !overlap->touches.hasSameBits(overlap->covers) &&
        !overlap->covers.isTrue())
      cases.emplace_back(terms_.both(ran, overlap->touches), anything(index, pointer, size));
  }
  Term result = value ? *value : initial(pointer, size);
  for (const auto &[condition, seen] : reverse(cases))
    result = choose(condition, seen, result);
  return result;
}

Term Memory::partOf(std::size_t index, const Term &distance, unsigned size) {
  const Write &write = writes_[index];
  if (write.source == Source::Copy)
    return readBefore(index, write.path, moved(write.value, distance), size);
  if (write.source == Source::Fill) {
    Term all = write.value;
    while (all.width() < 8 * size)
      all = terms_.join(all, write.value);
    return all;
  }
  if (write.value.width() == 8 * size)
    return write.value;
  const Term bits = flatten(write.value);
  if (distance.isKnown())
    return terms_.slice(bits, 8 * distance.value.getZExtValue(), 8 * size);
  const Term shift = terms_.resize(terms_.binary(Instruction::Shl, distance, Term::offset(3)), bits.width());
  return terms_.slice(terms_.binary(Instruction::LShr, bits, shift), 0, 8 * size);
}

Term Memory::initial(const Term &pointer, unsigned size) {
  auto *contents = const_cast<Constant *>(objects_[pointer.object].contents);
  Term result = anything(kBeforeAnyWrite, pointer, size);
  const std::uint64_t length = contents ? layout_.getTypeAllocSize(contents->getType()).getFixedValue() : 0;
  if (length < size)
    return result;
  const auto at = [&](std::uint64_t offset) {
    const Constant *value = ConstantFoldLoadFromConst(
        contents, Type::getIntNTy(contents->getContext(), 8 * size), APInt(kAddressWidth, offset), layout_);
    return value && !isa<UndefValue>(value) ? valueOf(*value) : result;
  };
  if (pointer.isKnown())
    return pointer.value.ule(length - size) ? at(pointer.value.getZExtValue()) : result;
  if (contents->isNullValue())
    return terms_.choose(terms_.isBelow(pointer, Term::offset(length - size + 1)), Term::of(8 * size, 0),
                         result);
  if (length / size > kMostTableEntries)
    return result;
  Term entry = result;
  for (std::uint64_t offset = 0; offset + size <= length; offset += size)
    entry = choose(terms_.equal(pointer, Term::offset(offset)), at(offset), entry);
  return entry;
}

Term Memory::anything(std::size_t write, const Term &pointer, unsigned size) {
  const auto [entry, isNew] = unknownValues_.try_emplace(
      {write, pointer.object, pointer.formula, pointer.value.getZExtValue(), size});
  if (isNew)
    entry->second = terms_.fresh(8 * size);
  return entry->second;
}

void Memory::release(const Path *path, const Term &pointer) {
  std::vector<std::pair<Term, Term>> pending = {{pointer, Term::truth(true)}};
  while (!pending.empty()) {
    const auto [next, when] = pending.back();
    pending.pop_back();
    const ObjectId id = asPointer(next).object;
    if (const Object &object = objects_[id]; object.storage == Storage::Either) {
      pending.emplace_back(object.pointers[0], terms_.both(when, object.condition));
      pending.emplace_back(object.pointers[1], terms_.both(when, terms_.negate(object.condition)));
    } else if (id != absolute_) {
      releases_.push_back({path, id, when});
    }
  }
}

Term Memory::isNull(const Term &pointer) {
  return across(pointer, [&](const Term &place) {
    const Object &object = objects_[place.object];
    if (object.storage != Storage::Unknown)
      return Term::truth(false);
    return place.object == absolute_ || mode_ == Mode::Proof
               ? terms_.isBelow(object.base, Term::offset(kNullPageSize))
               : unsure();
  });
}

Term Memory::isOutside(const Term &pointer, const Term &size) {
  return across(pointer, [&](const Term &place) {
    const std::optional<Term> &length = objects_[place.object].size;
    if (!length)
      return place.object == absolute_ ? Term::truth(false) : unsure();
    return terms_.either(terms_.isBelow(*length, size),
                         terms_.isBelow(terms_.subtract(*length, size), place));
  });
}

Term Memory::isNoBlock(const Term &pointer) {
  return across(pointer, [&](const Term &place) {
    if (objects_[place.object].storage == Storage::Heap || place.object == absolute_)
      return terms_.compare(CmpInst::ICMP_NE, place, Term::offset(0));
    // What the caller has given is taken to be what it should be.
    return Term::truth(isIdentified(place.object) || (mode_ == Mode::Proof && !place.isFalse()));
  });
}

Term Memory::isReleased(const Path *path, const Term &pointer) {
  return across(pointer, [&](const Term &place) {
    const Storage storage = objects_[place.object].storage;
    Term any = Term::truth(false);
    if (storage != Storage::Heap && (storage != Storage::Unknown || place.object == absolute_))
      return any;
    work_ += releases_.size() / 8;
    for (const Release &release : releases_)
      if (release.object == place.object ||
          (mode_ == Mode::Proof && (!isIdentified(release.object) || storage == Storage::Unknown)))
        any = terms_.either(any, terms_.both(paths_.given(release.path, path), release.when));
    return any;
  });
}

Term Memory::isHeld(const Path *path, const Term &block) {
  Term isHeld = Term::truth(true);
  for (const Release &release : releases_)
    if (release.object == block.object)
      isHeld =
          terms_.both(isHeld, terms_.negate(terms_.both(paths_.given(release.path, path), release.when)));
  return isHeld;
}

Term Memory::isUnwritten(const Path *path, const Term &pointer, unsigned size) {
  return across(pointer, [&](const Term &place) {
    const Object &object = objects_[place.object];
    if (object.global || object.contents || !isIdentified(place.object))
      return isIdentified(place.object) ? Term::truth(false) : unsure();
    Term isUnwritten = Term::truth(true);
    for (const std::uint32_t index : isShared(place.object) ? sharedWrites_ : object.writes) {
      const Write &write = writes_[index];
      const std::optional<Overlap> overlap = overlapOf(write, place, size);
      if (!overlap || write.pointer.object != place.object)
        continue;
      const bool isFresh =
          write.source == Source::Anything || (write.source == Source::Copy && unsure().isTrue());
      isUnwritten =
          terms_.choose(terms_.both(terms_.both(paths_.given(write.path, path), write.when), overlap->covers),
                        Term::truth(isFresh), isUnwritten);
    }
    return isUnwritten;
  });
}

} // namespace allele::solve

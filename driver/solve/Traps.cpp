#include "driver/solve/Traps.h"

#include "driver/solve/Preparation.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::solve {
namespace {

using model::FailureClass;

constexpr std::size_t kMostBreachesInReplay = 512;

FailureClass classOf(AlleleCheck check) {
  switch (check) {
  case AlleleCheckSignedOverflow:
  case AlleleCheckDivision:
  case AlleleCheckShift:
  case AlleleCheckFloatCast:
    return FailureClass::Arithmetic;
  case AlleleCheckIndex:
    return FailureClass::Bounds;
  case AlleleCheckPointerUse:
  case AlleleCheckNullArgument:
    return FailureClass::Null;
  case AlleleCheckRead:
    return FailureClass::Uninitialised;
  default:
    return FailureClass::Other;
  }
}

/// What else an analyser says of a line is refuted only if the line never runs.
bool isAbout(const solving::Claim &claim, FailureClass failure, AlleleCheck check) {
  if (claim.failure == FailureClass::Other)
    return failure != FailureClass::Leak;
  return claim.failure == failure && (claim.check == AlleleCheckOther || claim.check == check);
}

std::optional<AlleleCheck> checkAt(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || call->getCalledOperand()->getName() != kCheckMarker)
    return std::nullopt;
  return static_cast<AlleleCheck>(cast<ConstantInt>(call->getArgOperand(1))->getZExtValue());
}

} // namespace

Traps::Traps(World &world, std::span<const solving::Claim> claims, const Function *root)
    : world_(world), claims_(claims), root_(root), breaches_(claims.size()) {
  for (const solving::Claim &claim : claims) {
    functions_.push_back(world.code.functionOf(claim.counter));
    hasFailures_ |= claim.failure.has_value();
  }
}

bool Traps::isOnLine(std::size_t claim, const Instruction &at) const {
  return at.getDebugLoc() && at.getFunction() == functions_[claim] &&
         is_contained(claims_[claim].lines, at.getDebugLoc().getLine());
}

bool Traps::mayCount(const Instruction &at, std::uint32_t counter) const {
  const auto *call = dyn_cast<CallBase>(&at);
  if (!call || !isMarker(*call) || checkAt(at))
    return false;
  const auto *first = dyn_cast<Constant>(call->getArgOperand(0));
  const std::uint64_t length =
      call->arg_size() > 1 ? cast<ConstantInt>(call->getArgOperand(1))->getZExtValue() : 1;
  return !first ||
         counter - world_.memory.flatten(world_.memory.valueOf(*first)).value.getZExtValue() < length;
}

std::optional<Blocks> Traps::usefulBlocks() const {
  if (hasFailures_ || !root_)
    return std::nullopt;
  SmallVector<const BasicBlock *> ends;
  for (const Instruction &instruction : instructions(*root_))
    if (any_of(claims_, [&](const solving::Claim &claim) { return mayCount(instruction, claim.counter); }))
      ends.push_back(instruction.getParent());
  return leadingTo(ends);
}

bool Traps::isAboutCode(std::size_t index) const {
  const solving::Claim &claim = claims_[index];
  if (!functions_[index] || !world_.code.bodyOf(*functions_[index]))
    return false;
  if (!claim.failure)
    return functions_[index] == root_;
  if (claim.failure == FailureClass::Leak)
    return root_->doesNotThrow() &&
           any_of(allocations_, [&](const Allocation &allocation) { return allocation.claim == index; });
  return any_of(instructions(*functions_[index]), [&](const Instruction &at) {
    if (!isOnLine(index, at))
      return false;
    if (const std::optional<AlleleCheck> check = checkAt(at))
      return isAbout(claim, classOf(*check), *check);
    const auto *call = dyn_cast<CallBase>(&at);
    return claim.failure != FailureClass::Arithmetic &&
           (isa<LoadInst, StoreInst, MemIntrinsic>(at) ||
            (call && !isa<IntrinsicInst>(call) && !isMarker(*call)));
  });
}

bool Traps::hasPlaceToBreak(std::size_t claim) const {
  return claims_[claim].failure || any_of(instructions(*functions_[claim]), [&](const Instruction &at) {
           return mayCount(at, claims_[claim].counter);
         });
}

void Traps::add(std::size_t claim, const Path *path, const Term &condition) {
  if (!condition.isFalse() && (root_ || breaches_[claim].size() < kMostBreachesInReplay))
    breaches_[claim].push_back({path, condition, world_.assumptions.size()});
}

void Traps::count(const Path *path, const Term &first, std::uint64_t length,
                  std::optional<std::uint64_t> spared) {
  for (const auto [index, claim] : enumerate(claims_))
    if (!claim.failure && claim.counter != spared)
      add(index, path,
          length == 1 ? world_.terms.equal(first, Term::offset(claim.counter))
                      : world_.terms.isBelow(world_.terms.subtract(Term::offset(claim.counter), first),
                                             Term::offset(length)));
}

void Traps::suspect(const Path *path, const Instruction &at, FailureClass failure,
                    function_ref<Term()> condition, AlleleCheck check) {
  for (std::size_t index = 0; hasFailures_ && index < claims_.size(); ++index)
    if (claims_[index].failure && isAbout(claims_[index], failure, check) && isOnLine(index, at))
      add(index, path,
          claims_[index].failure == FailureClass::Other && root_ ? Term::truth(true) : condition());
}

void Traps::check(const Path *path, const Instruction &at, AlleleCheck check, const Term &passes) {
  suspect(path, at, classOf(check), [&] { return world_.terms.negate(passes); }, check);
}

void Traps::access(const Path *path, const Instruction &at, const Term &pointer, const Term &size,
                   bool isRead) {
  Memory &memory = world_.memory;
  suspect(path, at, FailureClass::Null, [&] { return memory.isNull(pointer); });
  suspect(path, at, FailureClass::Bounds, [&] { return memory.isOutside(pointer, size); });
  suspect(path, at, FailureClass::Lifetime, [&] { return memory.isReleased(path, pointer); });
  if (isRead)
    suspect(path, at, FailureClass::Uninitialised, [&] {
      return isa<LoadInst>(at) ? memory.isUnwritten(path, pointer, size.value.getZExtValue())
                               : Term::truth(root_);
    });
}

void Traps::release(const Path *path, const Instruction &at, const Term &pointer) {
  suspect(path, at, FailureClass::Lifetime, [&] {
    return world_.terms.either(world_.memory.isReleased(path, pointer), world_.memory.isNoBlock(pointer));
  });
}

void Traps::allocate(const Path *path, const Instruction &at, const Term &pointer, const Term &block,
                     bool isRepeated) {
  for (std::size_t index = 0; index < claims_.size(); ++index)
    if (claims_[index].failure == FailureClass::Leak && isOnLine(index, at)) {
      allocations_.push_back({index, path, pointer, block});
      add(index, path, Term::truth(isRepeated));
    }
}

void Traps::pass(const Path *path, const CallBase &at, const std::optional<Term> &target,
                 ArrayRef<Parts> arguments) {
  if (!hasFailures_)
    return;
  const auto isPossible = [&] { return Term::truth(root_); };
  suspect(path, at, FailureClass::Other, isPossible);
  if (target)
    suspect(path, at, FailureClass::Null, [&] { return world_.memory.isNull(*target); });
  for (const auto [use, argument] : zip(at.args(), arguments)) {
    if (!use->getType()->isPointerTy())
      continue;
    const Term &pointer = argument[0];
    suspect(path, at, FailureClass::Null, [&] { return world_.memory.isNull(pointer); });
    suspect(path, at, FailureClass::Lifetime, [&] { return world_.memory.isReleased(path, pointer); });
    suspect(path, at, FailureClass::Bounds, isPossible);
    suspect(path, at, FailureClass::Uninitialised, isPossible);
  }
  // It may be what allocates the block.
  if (at.getType()->isPointerTy())
    suspect(path, at, FailureClass::Leak, isPossible);
}

void Traps::skip(const Path *path, const Function *callee) {
  for (std::size_t index = 0; root_ && index < claims_.size(); ++index)
    if (const Function *function = functions_[index];
        function && function != root_ && (!callee || !callee->isDeclaration() || function->hasAddressTaken()))
      add(index, path, Term::truth(true));
}

void Traps::end(const Path *path, const Parts &result) {
  Terms &terms = world_.terms;
  for (const auto &[claim, allocatedOn, pointer, block] : allocations_) {
    Term isLost =
        terms.both(world_.paths.given(allocatedOn, path), terms.negate(world_.memory.isNull(pointer)));
    isLost = terms.both(isLost, world_.memory.isHeld(path, block));
    for (const Term &part : result)
      if (part.width() == kAddressWidth)
        isLost = terms.both(isLost, world_.memory.compare(CmpInst::ICMP_NE, part, block));
    add(claim, path, isLost);
  }
}

} // namespace allele::solve

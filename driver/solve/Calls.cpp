// The Unroller's handling of calls.
#include "driver/solve/Preparation.h"
#include "driver/solve/Unroller.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::solve {
namespace {

/// In a proof, a callee may take up this share of the instructions that are allowed.
constexpr std::uint32_t kCalleesPerBudget = 16;

/// Old C calls a function without its prototype, and perhaps with other arguments.
bool fits(const CallBase &call, const Function &callee) {
  return !callee.isVarArg() && call.getType() == callee.getReturnType() &&
         equal(call.args(), callee.args(),
               [](const Use &given, const Argument &taken) { return given->getType() == taken.getType(); });
}

} // namespace

void Unroller::forgetAll(const Path *path) {
  memory_.forgetShared(path);
  if (isProof())
    memory_.releaseAny(path);
}

const Path *Unroller::mark(const CallBase &call, const Path *path, ArrayRef<Parts> arguments) {
  const auto numberAt = [&](std::size_t index) {
    return memory_.flatten(arguments[index][0]).value.getZExtValue();
  };
  if (call.getCalledOperand()->getName() != kCheckMarker) {
    const bool isMiss = arguments.size() > 1;
    if (!isProof() || stack_.size() == 1)
      traps_.count(path, memory_.flatten(arguments[0][0]), isMiss ? numberAt(1) : 1,
                   isMiss ? std::optional(numberAt(2)) : std::nullopt);
    return path;
  }
  const auto check = static_cast<AlleleCheck>(numberAt(1));
  traps_.check(path, call, check, arguments[0][0]);
  // A build without checks goes on past most of them. It does not get past null, nor can it hold a bad value.
  const bool stops = isProof() ? check == AlleleCheckPointerUse || check == AlleleCheckInvalidValue
                               : check != AlleleCheckRead;
  return stops ? assume(path, arguments[0][0]) : path;
}

Unroller::Return Unroller::runIntrinsic(const CallBase &call, const Path *path, ArrayRef<Parts> arguments) {
  if (call.isLifetimeStartOrEnd()) {
    memory_.forget(path, arguments.back()[0]);
    return {path, {}};
  }
  if (isa<MemIntrinsic>(call)) {
    observe(path, arguments);
    const Term size = terms_.resize(memory_.flatten(arguments[2][0]), kAddressWidth);
    path = access(call, path, arguments[0][0], size, false);
    if (isa<MemTransferInst>(call))
      path = access(call, path, arguments[1][0], size, true);
    if (path && isa<MemTransferInst>(call))
      memory_.copy(path, arguments[0][0], arguments[1][0], size);
    else if (path)
      memory_.fill(path, arguments[0][0], arguments[1][0], size);
    return {path, {}};
  }
  if (world_.code.mayWrite(call))
    memory_.forgetShared(path);
  return {path, evaluate(call, path, arguments)};
}

std::optional<Unroller::Return> Unroller::runLibraryCall(const CallBase &call, const Function &callee,
                                                         const Path *path, ArrayRef<Parts> arguments) {
  if (!callee.isDeclaration() || !fits(call, callee))
    return std::nullopt;
  if (const std::optional<Term> known = isProof() ? std::nullopt : world_.operations.fold(call, arguments))
    return Return{path, {*known}};
  SmallVector<Term> scalars;
  for (const Parts &argument : arguments)
    append_range(scalars, argument);
  const std::optional<Library::Effect> effect = library_.call(path, callee, scalars);
  if (!effect)
    return std::nullopt;
  if (effect->allocated)
    traps_.allocate(path, call, *effect->result, *effect->allocated, generalisedLoops_ != 0);
  if (effect->released) {
    traps_.release(path, call, *effect->released);
    memory_.release(path, *effect->released);
  }
  return Return{path, effect->result ? Parts{*effect->result} : Parts()};
}

const Body *Unroller::bodyToFollow(const CallBase &call, const Function &callee) {
  if (callee.isDeclaration() || !fits(call, callee))
    return nullptr;
  const bool isAffordable = stack_.size() <= effort_.callDepth && !isSpent() &&
                            (!isProof() || (!is_contained(stack_, &callee) &&
                                            callee.size() * kCalleesPerBudget * 8 < effort_.instructions));
  isApproximate_ |= !isAffordable;
  return isAffordable ? world_.code.bodyOf(&callee == original_ && !isProof() ? *copy_ : callee) : nullptr;
}

Unroller::Return Unroller::runCall(Frame &frame, const CallBase &call, const Path *path,
                                   ArrayRef<Parts> arguments) {
  if (call.getCalledOperand()->getName() == ALLELE_MUTANT_HOOK)
    return {path, {terms_.resize(divergence_->ask(path, call, terms_.resize(arguments[1][0], 1)), 32)}};
  if (isMarker(call))
    return {mark(call, path, arguments), {}};
  if (const auto *invoke = dyn_cast<InvokeInst>(&call); invoke && isProof()) {
    observe(path, arguments);
    const Term throws = terms_.fresh(1);
    const auto ways = world_.paths.fork(path, {throws, terms_.negate(throws)}, 0);
    forgetAll(ways[0]);
    go(frame, *call.getParent(), *invoke->getUnwindDest(), ways[0]);
    path = ways[1];
  }
  if (isa<IntrinsicInst>(call))
    return runIntrinsic(call, path, arguments);

  const Term target =
      call.isInlineAsm() ? terms_.fresh(kAddressWidth) : valueOf(frame, *call.getCalledOperand())[0];
  const auto *callee = dyn_cast_or_null<Function>(memory_.globalAt(target));
  const Body *body = callee ? bodyToFollow(call, *callee) : nullptr;
  if (!body) {
    observe(path, arguments);
    if (!callee && !call.isInlineAsm())
      observe(path, Parts{target});
  }
  if (std::optional<Return> end = callee ? runLibraryCall(call, *callee, path, arguments) : std::nullopt)
    return *end;
  traps_.pass(path, call, callee ? std::nullopt : std::optional(target), arguments);

  if (body) {
    SmallVector<Parts, 3> own(arguments);
    for (const Argument &parameter : callee->args())
      if (Type *type = parameter.getParamByValType()) {
        const Term size = Term::offset(call.getDataLayout().getTypeAllocSize(type));
        const Term original =
            std::exchange(own[parameter.getArgNo()][0], memory_.create(Storage::Shared, size));
        memory_.copy(path, own[parameter.getArgNo()][0], original, size);
      }
    return run(*body, path, own);
  }
  traps_.skip(path, callee);
  if (call.doesNotReturn())
    return {isProof() || call.mayThrow() ? nullptr : assume(path, Term::truth(false)), {}};
  if (world_.code.mayWrite(call))
    forgetAll(path);
  return {path, world_.operations.fresh(call.getType())};
}

} // namespace allele::solve

// Control flow within a function. Calls.cpp has the rest.
#include "driver/solve/Unroller.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::solve {
namespace {

/// A turn that surely runs adds no condition, so a proof can afford this many times more of those.
constexpr std::uint32_t kSureTurnsPerTurn = 8;

} // namespace

Unroller::Return Unroller::run(const Body &body, const Path *path, ArrayRef<Parts> arguments) {
  const bool isRoot = isProof() && stack_.empty();
  const std::optional<Blocks> useful = isRoot && !divergence_ ? traps_.usefulBlocks() : std::nullopt;
  const bool onlyResultMatters = isProof() && !isRoot && !traps_.isAboutFailures() && !divergence_;
  Frame frame{.body = body,
              .useful = useful              ? &*useful
                        : onlyResultMatters ? &body.returning
                                            : nullptr,
              .ranges = isRoot && !traps_.isAboutFailures() ? &world_.code.rangesOf(body) : nullptr};
  for (const auto [parameter, value] : zip(body.function->args(), arguments))
    frame.values[&parameter] = value;
  frame.arrivals[body.whole.header].push_back({path, {}});
  stack_.push_back(body.function);
  runParts(frame, body.whole);
  stack_.pop_back();
  if (isRoot)
    for (const Arrival &end : frame.returns)
      traps_.end(end.path, end.values);
  if (frame.returns.empty())
    return {};
  Arrival end = merge(std::move(frame.returns));
  if (body.function == copy_)
    observe(end.path, end.values);
  return {end.path, std::move(end.values)};
}

void Unroller::runParts(Frame &frame, const Region &region) {
  for (const Region::Part &part : region.parts)
    if (part.loop)
      runLoop(frame, *part.loop);
    else
      runBlock(frame, *part.block);
}

void Unroller::runLoop(Frame &frame, const Region &loop) {
  const auto takeArrivals = [&] { return std::exchange(frame.arrivals[loop.header], {}); };
  const Path *first = nullptr;
  const Path *latest = nullptr;
  std::vector<Parts> results(loop.results.size());
  /// What is used after the loop is what the last turn that ran has left.
  const auto runTurn = [&](const Path *path) {
    runParts(frame, loop);
    for (const auto [instruction, result] : zip(loop.results, results)) {
      const Parts now = frame.values.lookup(instruction);
      if (result.empty() || !path)
        result = now;
      else
        for (const auto [before, after] : zip(result, now))
          before =
              memory_.choose(world_.paths.given(path, first ? first : world_.paths.root()), after, before);
    }
  };
  if (loop.hasSideEntries)
    runTurn(nullptr);

  for (std::uint32_t turns = 0, unsureTurns = 0; !frame.arrivals[loop.header].empty(); ++turns) {
    Arrival arrival = merge(takeArrivals());
    const Path *path = arrival.path;
    unsureTurns += latest && path != latest ? 1 : 0;
    latest = path;
    const bool isPastBound = isSpent() || unsureTurns >= effort_.unrolling + (isProof() ? 0 : 1) ||
                             (isProof() && turns >= kSureTurnsPerTurn * effort_.unrolling);
    isApproximate_ |= isPastBound;
    if (isPastBound && !isProof())
      break;
    if (isPastBound) {
      observe(path, arrival.values);
      generalise(frame, loop, arrival);
    }
    frame.arrivals[loop.header].push_back(std::move(arrival));
    generalisedLoops_ += isPastBound ? 1 : 0;
    runTurn(path);
    generalisedLoops_ -= isPastBound ? 1 : 0;
    first = first || loop.hasSideEntries ? first : path;
    if (isPastBound && !frame.arrivals[loop.header].empty()) {
      const Arrival again = merge(takeArrivals());
      observe(again.path, again.values);
    }
  }
  for (const auto [instruction, result] : zip(loop.results, results))
    if (!result.empty())
      frame.values[instruction] = result;
}

/// Makes an arrival at the header stand for that turn and every later one.
void Unroller::generalise(Frame &frame, const Region &loop, Arrival &arrival) {
  const Ranges &ranges = world_.code.rangesOf(frame.body);
  arrival.values.clear();
  for (const PHINode &phi : loop.header->phis()) {
    append_range(arrival.values, world_.operations.fresh(phi.getType()));
    if (const auto known = ranges.ofLoopVariables.find(&phi);
        known != ranges.ofLoopVariables.end() && !known->second.isFullSet() && !known->second.isEmptySet()) {
      const APInt &lower = known->second.getLower();
      assume(arrival.path, terms_.isBelow(terms_.subtract(arrival.values.back(), {lower}),
                                          {known->second.getUpper() - lower}));
    }
  }
  for (const AllocaInst *local : loop.writtenPrivates)
    memory_.forget(arrival.path, valueOf(frame, *local)[0]);
  if (loop.writesShared)
    memory_.forgetShared(arrival.path);
  if (loop.mayRelease)
    memory_.releaseAny(arrival.path);
}

Unroller::Arrival Unroller::merge(std::vector<Arrival> arrivals) {
  Arrival merged = std::move(arrivals.back());
  arrivals.pop_back();
  if (arrivals.empty())
    return merged;
  std::vector<const Path *> paths = {merged.path};
  const Path *common = merged.path;
  for (const Arrival &arrival : arrivals) {
    paths.push_back(arrival.path);
    common = Paths::commonPart(common, arrival.path);
  }
  for (const Arrival &arrival : reverse(arrivals)) {
    instructions_ += 1 + arrival.values.size();
    const Term isTaken = arrival.values.empty() ? Term() : world_.paths.given(arrival.path, common);
    for (const auto [value, other] : zip(merged.values, arrival.values))
      value = memory_.choose(isTaken, other, value);
  }
  merged.path = world_.paths.join(std::move(paths));
  return merged;
}

void Unroller::runBlock(Frame &frame, const BasicBlock &block) {
  const auto waiting = frame.arrivals.find(&block);
  if (waiting == frame.arrivals.end() || waiting->second.empty())
    return;
  const Arrival arrival = merge(std::exchange(waiting->second, {}));
  if (!isProof() && isSpent()) {
    isApproximate_ = true;
    return;
  }
  ArrayRef<Term> values = arrival.values;
  for (const PHINode &phi : block.phis()) {
    const std::size_t count = world_.operations.partCountOf(phi.getType());
    frame.values[&phi] = Parts(values.take_front(count));
    values = values.drop_front(count);
  }
  const Path *path = arrival.path;
  for (auto next = block.getFirstNonPHIIt(); next != block.end() && path; ++next) {
    ++instructions_;
    if (stack_.size() == 1 && next->getDebugLoc() && next->getDebugLoc().getLine() != 0)
      line_ = next->getDebugLoc().getLine();
    if (!next->isTerminator() || isa<CallBase>(*next))
      path = step(frame, *next, path);
    if (path && next->isTerminator())
      branch(frame, *next, path);
  }
}

void Unroller::branch(Frame &frame, const Instruction &terminator, const Path *path) {
  const BasicBlock &block = *terminator.getParent();
  if (const auto *end = dyn_cast<ReturnInst>(&terminator)) {
    frame.returns.push_back({path, end->getReturnValue() ? valueOf(frame, *end->getReturnValue()) : Parts()});
    return;
  }
  SmallMapVector<const BasicBlock *, Term, 2> ways;
  Term otherwise = Term::truth(true);
  const auto add = [&](const BasicBlock *to, const Term &condition) {
    Term &way = ways.try_emplace(to, Term::truth(false)).first->second;
    way = terms_.either(way, condition);
  };
  const auto addCase = [&](const BasicBlock *to, const Term &condition) {
    add(to, condition);
    otherwise = terms_.both(otherwise, terms_.negate(condition));
  };
  if (const auto *twoWay = dyn_cast<BranchInst>(&terminator); twoWay && twoWay->isConditional()) {
    addCase(twoWay->getSuccessor(0), valueOf(frame, *twoWay->getCondition())[0]);
    add(twoWay->getSuccessor(1), otherwise);
  } else if (const auto *dispatch = dyn_cast<SwitchInst>(&terminator)) {
    const Term value = memory_.flatten(valueOf(frame, *dispatch->getCondition())[0]);
    for (const auto &label : dispatch->cases())
      addCase(label.getCaseSuccessor(), terms_.equal(value, {label.getCaseValue()->getValue()}));
    add(dispatch->getDefaultDest(), otherwise);
  } else if (!succ_empty(&block)) {
    // A computed goto may take any of its ways. An invoke has taken its other one already.
    for (unsigned index = 1; index < terminator.getNumSuccessors() && !isa<InvokeInst>(terminator); ++index)
      addCase(terminator.getSuccessor(index), terms_.both(otherwise, terms_.fresh(1)));
    add(terminator.getSuccessor(0), otherwise);
  }

  SmallVector<Term, 2> conditions;
  for (const auto &[to, condition] : ways) {
    const bool isDead = frame.ranges && frame.ranges->deadEdges.contains({&block, to});
    conditions.push_back(isDead ? Term::truth(false) : condition);
  }
  for (const auto [way, taken] : zip(ways, world_.paths.fork(path, conditions, line_)))
    go(frame, block, *way.first, taken);
}

void Unroller::go(Frame &frame, const BasicBlock &from, const BasicBlock &to, const Path *path) {
  if (!path || (frame.useful && !frame.useful->contains(&to)))
    return;
  Arrival arrival{path, {}};
  for (const PHINode &phi : to.phis())
    append_range(arrival.values, valueOf(frame, *phi.getIncomingValueForBlock(&from)));
  frame.arrivals[&to].push_back(std::move(arrival));
}

Parts Unroller::valueOf(Frame &frame, const Value &value) {
  if (const auto *constant = dyn_cast<Constant>(&value))
    return world_.operations.valueOf(*constant);
  const auto known = frame.values.find(&value);
  return known != frame.values.end() ? known->second : Parts{Term::truth(false)}; // a label, or metadata
}

const Path *Unroller::assume(const Path *path, const Term &holds) {
  if (!holds.isTrue())
    world_.assumptions.push_back({path, holds, line_});
  return holds.isFalse() ? nullptr : path;
}

const Path *Unroller::access(const Instruction &at, const Path *path, const Term &pointer, const Term &size,
                             bool isRead) {
  if (size.isFalse() || !path)
    return path;
  traps_.access(path, at, pointer, size, isRead);
  if (isProof())
    return path;
  const Term isBad = terms_.either(terms_.either(memory_.isNull(pointer), memory_.isOutside(pointer, size)),
                                   memory_.isReleased(path, pointer));
  return assume(path, terms_.negate(isBad));
}

void Unroller::observe(const Path *path, ArrayRef<Parts> values) {
  if (divergence_)
    divergence_->observe(path, values);
}

Parts Unroller::evaluate(const Instruction &instruction, const Path *path, ArrayRef<Parts> operands) {
  const int variables = terms_.variables();
  Parts result = world_.operations.evaluate(instruction, operands);
  if (instruction.mayReadOrWriteMemory() || (instruction.isIntDivRem() && !operands[1][0].isKnown()))
    observe(path, operands);
  else if (divergence_ && isProof() && terms_.variables() != variables)
    divergence_->observeIfBoth(path, operands);
  return result;
}

const Path *Unroller::step(Frame &frame, const Instruction &instruction, const Path *path) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  SmallVector<Parts, 3> operands;
  for (const Use &operand : call ? call->args() : instruction.operands())
    operands.push_back(valueOf(frame, *operand));
  Operations &operations = world_.operations;
  const DataLayout &layout = instruction.getDataLayout();
  Parts result;
  if (call) {
    Return end = runCall(frame, *call, path, operands);
    path = end.path;
    result = std::move(end.result);
  } else if (const auto *local = dyn_cast<AllocaInst>(&instruction)) {
    const Term size =
        terms_.binary(Instruction::Mul, terms_.resize(memory_.flatten(operands[0][0]), kAddressWidth),
                      Term::offset(layout.getTypeAllocSize(local->getAllocatedType())));
    if (!size.isKnown())
      observe(path, operands);
    result = {memory_.create(frame.body.privates.contains(local) ? Storage::Private : Storage::Shared, size)};
  } else if (isa<LoadInst, StoreInst>(instruction)) {
    const bool isLoad = isa<LoadInst>(instruction);
    Type *type = getLoadStoreType(&instruction);
    const Term &pointer = operands[isLoad ? 0 : 1][0];
    path = access(instruction, path, pointer, Term::offset(layout.getTypeStoreSize(type)), isLoad);
    if (path && (instruction.isAtomic() || instruction.isVolatile()))
      observe(path, operands);
    else if (path && divergence_ && isLoad)
      divergence_->load(path, pointer);
    else if (path && divergence_)
      divergence_->store(path, pointer, type, operands[0]);
    if (path && instruction.isAtomic())
      memory_.forgetShared(path);
    if (path && !isLoad)
      operations.store(path, pointer, type, operands[0]);
    else if (path)
      result = isProof() && (instruction.isVolatile() || isSpent()) ? operations.fresh(type)
                                                                    : operations.load(path, pointer, type);
    isApproximate_ |= isSpent();
  } else {
    if (instruction.mayWriteToMemory())
      memory_.forgetShared(path);
    result = evaluate(instruction, path, operands);
  }
  if (path && !instruction.use_empty())
    frame.values[&instruction] = std::move(result);
  return path;
}

} // namespace allele::solve

#include "runtime/contracts/Cleanup.h"

#include "runtime/contracts/Names.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::contracts {
namespace {

using model::CallableId;
using model::CallableKind;
using model::isSet;
using model::kNo;
using model::TypeKind;
using sequence::Depth;
using sequence::Execution;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;
using sequence::Verdict;

bool leaks(const Execution &execution) {
  return execution.verdict == Verdict::Failed && execution.failure.group == model::FailureClass::Leak;
}

/// The call that returned the holder, or left it in a pointer. Unset for a struct of the test's own.
CallableId acquirerOf(const Test &test, NodeId holder) {
  if (test[holder].kind == NodeKind::Output)
    holder = test.operands(holder)[0];
  if (test[holder].kind == NodeKind::Call)
    return test[holder].callable;
  return kNo<CallableId>;
}

/// Gives a node to each pointer that a call has left in a cell, so that it can be passed on.
std::vector<NodeId> openCells(const model::Program &program, Test &test, const std::vector<NodeId> &holders) {
  std::vector<NodeId> opened;
  for (const NodeId holder : holders) {
    const model::Type &type = program.types[test[holder].type];
    const auto takesIt = [&](NodeId user) { return std::ranges::count(test.operands(user), holder) != 0; };
    const auto call = std::ranges::find_if(test.steps, takesIt);
    if (test[holder].kind != NodeKind::List)
      opened.push_back(holder);
    else if (type.kind == TypeKind::Pointer && test[holder].size == 1 && call != test.steps.end() &&
             std::ranges::count_if(test.nodes.ids(), takesIt) == 1)
      opened.push_back(test.add({.type = type.element, .kind = NodeKind::Output}, std::array{*call, holder}));
  }
  return opened;
}

} // namespace

bool soundsLikeRelease(const model::Callable &callable) {
  return callable.kind == CallableKind::Deleter || hasWord(callable.name, {"end"}) ||
         hasWordEndingIn(callable.name, {"free", "delete", "destroy", "close", "release", "dispose",
                                         "cleanup", "deinit", "unref", "decref", "fini", "finalize"});
}

Test withoutSkippedCalls(Test test, const Execution &execution) {
  test.steps = execution.calls;
  return normalized(test);
}

Cleanup::Cleanup(const model::Program &program, Contracts &contracts, sequence::Runner &runner)
    : program_(program), contracts_(contracts), runner_(runner) {
  for (const CallableId id : program.callables.ids()) {
    const model::LinkedCallable &callable = program.callables[id];
    const bool isCandidate = callable.kind == CallableKind::Function ||
                             callable.kind == CallableKind::Method || callable.kind == CallableKind::Deleter;
    if (isCandidate && callable.access != model::Access::None && callable.parameters.size() == 1 &&
        !contracts.isSkipped(id) && sequence::referentOf(program, callable.parameters[0]).isIndirect)
      releasers_.push_back(id);
  }
  std::ranges::sort(releasers_, {}, [&](CallableId id) {
    const model::LinkedCallable &callable = program.callables[id];
    const bool takesAnything =
        program.types[sequence::referentOf(program, callable.parameters[0]).type].kind == TypeKind::Void;
    return std::tuple(!soundsLikeRelease(callable), takesAnything, !isSubjects(callable.kind),
                      callable.name.size(), id);
  });
}

Completion Cleanup::complete(const Test &test) {
  Completion completion{.test = withoutSkippedCalls(test, runner_.run(test))};
  for (bool isStuck = false;;) {
    const Execution &execution = runner_.run(completion.test, Depth::Audit);
    if (!leaks(execution) || isStuck) {
      completion.verdict = execution.verdict;
      completion.failure = execution.failure;
      completion.stillHoldsLeaks = !execution.leakHolders.empty();
      completion.effects = execution.effects;
      completion.covered = coveredGoals(program_, execution);
      return completion;
    }
    const std::size_t nodes = completion.test.nodes.size();
    const std::vector<NodeId> holders = openCells(program_, completion.test, execution.leakHolders);
    const bool hasOpened = completion.test.nodes.size() != nodes;
    isStuck = !releaseOne(completion.test, holders, execution.leakedBlocks);
    if (hasOpened)
      completion.test = normalized(completion.test);
  }
}

bool Cleanup::releaseOne(Test &test, const std::vector<NodeId> &holders, std::size_t leakedBlocks) {
  Release best{.leakedBlocks = leakedBlocks};
  // Of equals the youngest goes first, as it may refer to its elders.
  for (const NodeId holder : holders | std::views::reverse) {
    const CallableId acquirer = acquirerOf(test, holder);
    if (const CallableId known = isSet(acquirer) ? contracts_.releaserOf(acquirer) : kNo<CallableId>;
        isSet(known)) {
      consider(test, holder, known, best);
      continue;
    }
    for (const CallableId releaser : releasers_)
      if (best.leakedBlocks != 0 &&
          (!isSet(best.releaser) || soundsLikeRelease(program_.callables[releaser])))
        consider(test, holder, releaser, best);
  }
  if (!isSet(best.releaser))
    return false;

  const CallableId acquirer = acquirerOf(test, best.holder);
  if (best.leakedBlocks == 0 && isSet(acquirer) &&
      program_.callables[best.releaser].access != model::Access::Internal)
    contracts_.add({.kind = RuleKind::ReleasedBy,
                    .origin = Origin::Trial,
                    .callable = acquirer,
                    .value = static_cast<std::int64_t>(best.releaser)});
  test.steps.push_back(addCall(program_, test, best.releaser, {&best.holder, 1}));
  return true;
}

void Cleanup::consider(const Test &test, NodeId holder, CallableId releaser, Release &best) {
  if (!accepts(releaser, test, holder))
    return;
  trial_ = test;
  trial_.steps.push_back(addCall(program_, trial_, releaser, {&holder, 1}));
  const Execution &execution = runner_.run(trial_, Depth::Audit);
  if ((execution.verdict == Verdict::Passed || leaks(execution)) &&
      execution.leakedBlocks < best.leakedBlocks)
    best = {holder, releaser, execution.leakedBlocks};
}

bool Cleanup::accepts(CallableId releaser, const Test &test, NodeId holder) const {
  const model::LinkedCallable &callable = program_.callables[releaser];
  if (!sequence::isVisible(program_, test.home, releaser) ||
      (callable.access == model::Access::Internal && !usesInternals(program_, test)))
    return false;
  const sequence::Referent wanted = sequence::referentOf(program_, callable.parameters[0]);
  const bool isResult = test[holder].kind == NodeKind::Call;
  const sequence::Referent given =
      isResult ? sequence::referentOf(program_, program_.callables[test[holder].callable].result)
               : sequence::Referent{};
  if (given.isConst && !wanted.isConst)
    return false;
  if (program_.types[wanted.type].kind == TypeKind::Void)
    return given.isPointer || test[holder].kind == NodeKind::Output;
  // `delete` is for what came as a pointer.
  return program_.baseOffset(test[holder].type, wanted.type) &&
         (callable.kind != CallableKind::Deleter || given.isPointer);
}

} // namespace allele::contracts

#include "runtime/search/Crossover.h"

#include "runtime/sequence/Editing.h"

namespace allele::search {
namespace {

using model::CallableId;
using model::indexOf;
using model::isSet;
using model::kNo;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

bool canJoin(const Test &test, const Test &mate) {
  return (!isSet(mate.home) || !isSet(test.home) || mate.home == test.home) &&
         test.steps.size() + mate.steps.size() <= kMostCalls &&
         test.nodes.size() + mate.nodes.size() <= kMostNodes &&
         test.bytePool.size() + mate.bytePool.size() <= Bytes::kLongest;
}

} // namespace

bool Crossover::graft(Test &test, const Anatomy &anatomy, const Test &mate) {
  if (anatomy.holders().empty() || !canJoin(test, mate))
    return false;
  const NodeId call = random_.pick(anatomy.holders());
  if (test[call].kind != NodeKind::Call)
    return false;
  const std::size_t index = random_.below(test[call].size);
  const sequence::Referent wanted = sequence::referentOf(program_, test[call], index);
  const TypeKind kind = program_.types[wanted.type].kind;
  if (kind != TypeKind::Object && kind != TypeKind::Struct)
    return false;
  NodeId theirs = kNo<NodeId>;
  std::size_t seen = 0;
  for (const NodeId id : mate.nodes.ids())
    if (catalog_.provides(mate, id, wanted) && random_.oneIn(++seen))
      theirs = id;
  if (!isSet(theirs))
    return false;

  const NodeId ours = test.operands(call)[index];
  const auto grafted = static_cast<NodeId>(test.nodes.size() + indexOf(theirs));
  const std::size_t ownSteps = test.steps.size();
  const bool isForAllUsers =
      test[ours].type == mate[theirs].type &&
      catalog_.provides(mate, theirs, {.type = mate[theirs].type, .isIndirect = true}) && random_.oneIn(2);
  if (isForAllUsers)
    std::ranges::replace(test.operandPool, ours, grafted);
  test.operands(call)[index] = grafted;
  append(test, mate);
  // The mate's last call has often used up, or released, what the others built.
  if (test.steps.back() != grafted && random_.oneIn(2))
    test.steps.pop_back();
  std::rotate(test.steps.begin(), test.stepAt(ownSteps), test.steps.end());
  return true;
}

bool Crossover::merge(Test &test, const Test &mate) {
  if (!canJoin(test, mate))
    return false;
  const std::size_t ownNodes = test.nodes.size();
  const std::size_t ownSteps = test.steps.size();
  const std::size_t ownOperands = test.operandPool.size();
  append(test, mate);

  // Each of the mate's objects may give way to one of ours. Its calls then work on the state that ours built.
  const std::size_t position = random_.oneIn(2) ? ownSteps : random_.below(ownSteps + 1);
  const std::size_t limit =
      position < ownSteps ? std::min(indexOf(test.steps[position]), ownNodes) : ownNodes;
  for (std::size_t index = ownNodes; index < test.nodes.size() && limit != 0; ++index) {
    const auto theirs = static_cast<NodeId>(index);
    const TypeKind kind = program_.types[test[theirs].type].kind;
    const sequence::Referent wanted{.type = test[theirs].type, .isIndirect = true};
    if ((kind != TypeKind::Object && kind != TypeKind::Struct) || !catalog_.provides(test, theirs, wanted) ||
        random_.oneIn(3))
      continue;
    const std::size_t start = random_.below(limit);
    for (std::size_t offset = 0; offset < limit; ++offset) {
      const auto ours = static_cast<NodeId>((start + offset) % limit);
      if (test[ours].type != wanted.type || !catalog_.provides(test, ours, wanted))
        continue;
      std::replace(test.operandPool.begin() + static_cast<std::ptrdiff_t>(ownOperands),
                   test.operandPool.end(), theirs, ours);
      // The call that made or initialised their object would only start ours afresh.
      const std::span<const CallableId> initializers = contracts_.initializersOf(wanted.type);
      test.steps.erase(std::remove_if(test.stepAt(ownSteps), test.steps.end(),
                                      [&](NodeId step) {
                                        return step == theirs ||
                                               (std::ranges::count(initializers, test[step].callable) != 0 &&
                                                test.operands(step)[0] == ours);
                                      }),
                       test.steps.end());
      break;
    }
  }
  std::rotate(test.stepAt(position), test.stepAt(ownSteps), test.steps.end());
  return true;
}

bool Crossover::splice(Test &test, const Test &mate) {
  if (!canJoin(test, mate))
    return false;
  const double point = random_.fraction();
  const auto shareOf = [&](const Test &either) {
    return static_cast<std::size_t>(point * static_cast<double>(either.steps.size()));
  };
  const std::size_t kept = shareOf(test);
  const std::size_t ownSteps = test.steps.size();
  append(test, mate);
  test.steps.erase(test.stepAt(kept), test.stepAt(ownSteps + shareOf(mate)));
  return true;
}

} // namespace allele::search

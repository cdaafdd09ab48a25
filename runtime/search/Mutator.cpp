#include "runtime/search/Mutator.h"

#include "runtime/sequence/Editing.h"

#include <bit>

namespace allele::search {
namespace {

using model::CallableId;
using model::indexOf;
using model::isSet;
using model::kNo;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

bool isFull(const Test &test) {
  return test.steps.size() >= kMostCalls || test.nodes.size() >= kMostNodes;
}

} // namespace

Mutator::Mutator(const model::Program &program, const contracts::Contracts &contracts, const Catalog &catalog,
                 Seeds &seeds, Random &random)
    : program_(program), contracts_(contracts), catalog_(catalog), random_(random),
      generator_(program, contracts, catalog, seeds, random),
      values_(program, contracts, anatomy_, seeds, random) {}

void Mutator::setParent(const Test &parent, const Surroundings &surroundings,
                        std::span<const CallableId> favoured) {
  anatomy_.dissect(parent, contracts_);
  surroundings_ = surroundings;
  favoured_ = favoured;
}

bool Mutator::mutate(Test &test, Operator mutation) {
  lastChange_ = {};
  switch (test.steps.empty() ? Operator::InsertCall : mutation) {
  case Operator::InsertCall:
    return insertCall(test);
  case Operator::InsertSetting:
    return insertSetting(test);
  case Operator::Feed:
    return feed(test);
  case Operator::RemoveCall:
    return removeCall(test);
  case Operator::RepeatCalls:
    return repeatCalls(test);
  case Operator::MoveCall:
    return moveCall(test);
  case Operator::SwapCallable:
    return swapCallable(test);
  case Operator::ReplaceOperand:
    return !anatomy_.holders().empty() && replaceOperand(test, random_.pick(anatomy_.holders()));
  case Operator::SwapOperands:
    return swapOperands(test);
  case Operator::ShrinkNumbers:
    return values_.shrinkNumbers(test);
  default:
    return mutateValue(test);
  }
}

void Mutator::drawTest(Test &test, std::size_t calls) {
  test.clear();
  setParent(test);
  while (calls-- > 0)
    insertCall(test);
}

bool Mutator::mutateValue(Test &test) {
  if (anatomy_.values().empty())
    return false;
  if (!anatomy_.promising().empty() && random_.oneIn(2))
    return mutateValue(test, random_.pick(anatomy_.promising()));
  // An array holds more to change than a number does.
  const NodeId id = random_.pick(anatomy_.values());
  return mutateValue(test, test[id].kind == NodeKind::Buffer ? id : random_.pick(anatomy_.values()));
}

bool Mutator::mutateValue(Test &test, NodeId id) {
  noteChange(test, anatomy_.placeOf(id).holder, anatomy_.placeOf(id).index);
  return values_.mutate(test, id);
}

void Mutator::noteChange(const Test &test, NodeId holder, std::uint32_t index) {
  if (!isSet(holder))
    return;
  if (test[holder].kind == NodeKind::Call || test[holder].kind == NodeKind::Aggregate)
    lastChange_ = Lever::of(test[holder], index);
  else
    noteChange(test, anatomy_.placeOf(holder).holder, anatomy_.placeOf(holder).index);
}

bool Mutator::changeOperand(Test &test, NodeId holder, std::uint32_t index) {
  const NodeId operand = test.operands(holder)[index];
  if (!isSet(operand) || indexOf(operand) >= anatomy_.size() || anatomy_.placeOf(operand).isPath)
    return replaceOperand(test, holder, index);
  const Node &node = test[operand];
  if ((node.kind == NodeKind::Scalar || node.kind == NodeKind::Buffer) && !random_.oneIn(12))
    return mutateValue(test, operand);
  // What is inside the argument, or went into the call that made it.
  const bool hasParts = node.size != 0 && (node.kind == NodeKind::Container || node.kind == NodeKind::List ||
                                           node.kind == NodeKind::Aggregate || node.kind == NodeKind::Call);
  if (hasParts && !random_.oneIn(node.kind == NodeKind::Call ? 2 : 8))
    return changeOperand(test, operand, random_.below(node.size));
  return replaceOperand(test, holder, index);
}

std::size_t Mutator::drawPosition(const Test &test) {
  const std::size_t count = test.steps.size();
  switch (random_.below(3)) {
  case 0:
    return count;
  case 1:
    return count - std::min<std::size_t>(count, 1);
  default:
    return random_.below(count + 1);
  }
}

void Mutator::insertPrelude(Test &test, std::size_t position) {
  test.steps.insert(test.stepAt(position), generator_.prelude().begin(), generator_.prelude().end());
}

bool Mutator::insert(Test &test, CallableId callable, std::size_t position, NodeId given,
                     std::size_t givenIndex) {
  const NodeId call = addStep(test, callable, position, Generator::Reuse::Often, given, givenIndex);
  if (isSet(call) && random_.oneIn(2))
    changePart(test, call);
  return isSet(call);
}

NodeId Mutator::insertAimed(Test &test, CallableId callable) {
  if (!isSet(callable))
    return kNo<NodeId>;
  // The last call is the one that comes close to the goal, unless the new one does itself.
  std::size_t position = test.steps.size();
  if (position != 0 && (std::ranges::count(favoured_, callable) == 0 || random_.oneIn(2)))
    position = random_.oneIn(6) ? random_.below(position) : pickUser(test, callable);
  const NodeId call = addStep(test, callable, position, Generator::Reuse::Always);
  if (isSet(call)) {
    changePart(test, call);
    lastChange_ = {.callable = callable};
  }
  return call;
}

NodeId Mutator::insertKeyed(Test &test) {
  CallableId setter = kNo<CallableId>;
  std::size_t seen = 0;
  for (const Node &node : test.nodes)
    if (const std::vector<CallableId> &setters = catalog_.keyedSettersOf(node.type);
        !setters.empty() && random_.oneIn(++seen))
      setter = random_.pick(setters);
  return insertAimed(test, setter);
}

/// The position of a call that uses an object of the kind that `callable` works on, or else of the last call.
std::size_t Mutator::pickUser(const Test &test, CallableId callable) {
  const std::vector<model::Slot> &parameters = program_.callables[callable].parameters;
  std::size_t position = test.steps.size() - 1;
  if (parameters.empty())
    return position;
  const sequence::Referent wanted = sequence::referentOf(program_, parameters[0]);
  for (std::size_t step = test.steps.size(); step-- > 0;)
    if (std::ranges::any_of(test.operands(test.steps[step]),
                            [&](NodeId id) { return catalog_.provides(test, id, wanted); })) {
      position = step;
      if (!random_.oneIn(3))
        break;
    }
  return position;
}

NodeId Mutator::addStep(Test &test, CallableId callable, std::size_t position, Generator::Reuse reuse,
                        NodeId given, std::size_t givenIndex) {
  if (!isSet(callable) || !catalog_.isUsable(callable) || isFull(test))
    return kNo<NodeId>;
  const model::UnitId home = test.home;
  generator_.begin(test, position < test.steps.size() ? indexOf(test.steps[position]) : test.nodes.size(),
                   reuse);
  const NodeId call = generator_.makeCall(callable, given, givenIndex);
  if (!isSet(call)) {
    test.home = home;
    return call;
  }
  for (const NodeId operand : test.operands(call))
    test[operand].isPromising = true;
  test.steps.insert(test.stepAt(position), call);
  insertPrelude(test, position);
  lastChange_ = {.callable = callable};
  return call;
}

/// A call that hands out a part of an object is seldom of use until another changes that part.
void Mutator::changePart(Test &test, NodeId call) {
  const model::Callable &callable = program_.callables[test[call].callable];
  const sequence::Referent part = sequence::referentOf(program_, callable.result);
  const std::vector<Consumer> &changers = catalog_.changersOf(part.type);
  if (!part.isWritable() || callable.parameters.empty() || changers.empty())
    return;
  const NodeId change = addStep(
      test, changers[random_.logarithmic(std::bit_width(changers.size()) + 1) % changers.size()].callable,
      std::ranges::find(test.steps, call) - test.steps.begin() + 1, Generator::Reuse::Seldom, call, 0);
  if (isSet(change) && random_.oneIn(2))
    changePart(test, change);
}

bool Mutator::insertCall(Test &test) {
  const std::size_t position = drawPosition(test);
  if (!favoured_.empty() && random_.oneIn(3))
    return insert(test, favoured_[random_.below(1 + random_.below(favoured_.size()))],
                  random_.oneIn(2) ? test.steps.size() : position);
  if (!test.steps.empty() && random_.percent(70) && insertConsumer(test, position))
    return true;
  return !catalog_.actions().empty() && insert(test, random_.pick(catalog_.actions()), position);
}

/// A call on an object that the test already has.
bool Mutator::insertConsumer(Test &test, std::size_t position) {
  const std::size_t limit = position < test.steps.size() ? indexOf(test.steps[position]) : test.nodes.size();
  const std::size_t start = random_.below(limit);
  for (std::size_t offset = 0; offset < limit; ++offset) {
    const auto id = static_cast<NodeId>((start + offset) % limit);
    const std::vector<Consumer> &consumers = catalog_.consumersOf(test[id].type);
    if (consumers.empty() || test[id].kind == NodeKind::Null || test[id].kind == NodeKind::List)
      continue;
    // Before the last call, only a change can make a difference.
    const std::vector<Consumer> &changers = catalog_.changersOf(test[id].type);
    const Consumer &consumer = random_.pick(
        position < test.steps.size() && !changers.empty() && !random_.oneIn(4) ? changers : consumers);
    if (catalog_.provides(
            test, id,
            sequence::referentOf(program_,
                                 program_.callables[consumer.callable].parameters[consumer.parameter])))
      return insert(test, consumer.callable, position, id, consumer.parameter);
  }
  return false;
}

bool Mutator::insertSetting(Test &test) {
  const std::size_t early = random_.oneIn(2) ? 0 : random_.below(test.steps.size());
  if (!surroundings_.globals.empty() && random_.oneIn(2))
    return insert(test, random_.pick(surroundings_.globals),
                  random_.oneIn(2) ? test.steps.size() - 1 : early);
  if (random_.oneIn(2))
    return surroundings_.allocates && insert(test, catalog_.environment("allele_fail_allocation"),
                                             random_.oneIn(2) ? test.steps.size() - 1 : early);
  return !catalog_.settings().empty() && insert(test, random_.pick(catalog_.settings()), early);
}

bool Mutator::feed(Test &test) {
  const bool isStdin = surroundings_.readsStdin && (!surroundings_.usesFiles || !random_.oneIn(3));
  if (!isStdin && !surroundings_.usesFiles)
    return false;
  const CallableId feeder = catalog_.environment(isStdin ? "allele_set_stdin" : "allele_write_file");
  for (const NodeId id : anatomy_.values())
    if (test[id].kind == NodeKind::Buffer && anatomy_.placeOf(id).callable == feeder &&
        (isStdin || random_.oneIn(2)))
      return mutateValue(test, id);
  return insert(test, feeder, 0);
}

bool Mutator::removeCall(Test &test) {
  if (test.steps.size() < 2)
    return false;
  test.steps.erase(test.stepAt(random_.below(test.steps.size())));
  return true;
}

/// Values are copied, so that they can change apart; objects are shared.
NodeId Mutator::copyValue(Test &test, NodeId id, bool isResult) {
  const Node node = test[id];
  if (node.kind == NodeKind::Scalar)
    return test.add(node);
  if (node.kind == NodeKind::Container && test[test.operands(id)[0]].kind == NodeKind::Buffer) {
    const NodeId items = copyValue(test, test.operands(id)[0]);
    return test.add(node, {&items, 1});
  }
  // A blank struct is there to be filled, and what a call puts in it may have to be released.
  if (node.kind == NodeKind::Aggregate && isResult && std::ranges::none_of(test.operands(id), isSet<NodeId>))
    return test.add(node, std::vector(node.size, kNo<NodeId>));
  if (node.kind != NodeKind::Buffer)
    return id;
  scratch_ = test.bytes(id);
  const NodeId copy = test.add(node);
  test.setBytes(copy, scratch_);
  return copy;
}

/// Repeats a run of calls, as filling a container or going round a protocol takes.
bool Mutator::repeatCalls(Test &test) {
  const std::size_t end = 1 + random_.below(test.steps.size());
  const std::size_t length = random_.oneIn(2) ? 1 : 1 + random_.below(end);
  std::size_t position = random_.oneIn(3) ? test.steps.size() : end;
  for (std::size_t rounds = 1 + random_.logarithmic(3); rounds > 0 && !isFull(test); --rounds) {
    const std::size_t firstCopy = position;
    for (std::size_t step = end - length; step < end && !isFull(test); ++step) {
      const NodeId original = test.steps[step];
      const std::span<const NodeId> operands = test.operands(original);
      operands_.assign(operands.begin(), operands.end());
      for (NodeId &operand : operands_) {
        // What the run makes for itself, its copy makes afresh; but never the object that it works on.
        const auto made = std::find(test.stepAt(end - length), test.stepAt(step), operand);
        const bool isRemade = made != test.stepAt(step) && &operand != &operands_.front();
        operand =
            isRemade
                ? test.steps[firstCopy + (made - test.stepAt(end - length))]
                : copyValue(
                      test, operand,
                      &operand != &operands_.front() &&
                          referentOf(program_, test[original], &operand - operands_.data()).isWritable());
      }
      const NodeId copy = test.add(test[original], operands_);
      test.steps.insert(test.stepAt(position++), copy);
    }
  }
  return true;
}

/// Code that treats two arguments alike has a branch for each order of them.
bool Mutator::swapOperands(Test &test) {
  const NodeId call = test.steps[test.steps.size() - 1 - random_.logarithmic(3) % test.steps.size()];
  const std::span<NodeId> operands = test.operands(call);
  if (operands.size() < 2)
    return false;
  const std::size_t first = random_.below(operands.size());
  const std::size_t second = (first + 1 + random_.below(operands.size() - 1)) % operands.size();
  const std::vector<model::Slot> &slots = program_.callables[test[call].callable].parameters;
  const std::span<const contracts::OperandRules> rules = contracts_.of(test[call]);
  const auto isFree = [&](std::size_t index) {
    const Node &operand = test[operands[index]];
    return operand.kind != NodeKind::Null && operand.kind != NodeKind::End &&
           operand.kind != NodeKind::List && !operand.isLength && !rules[index].hasExtent() &&
           !rules[index].isPath && !rules[index].isDescriptor;
  };
  if (slots[first].type != slots[second].type || slots[first].reference != slots[second].reference ||
      slots[first].isConst != slots[second].isConst || !isFree(first) || !isFree(second))
    return false;
  std::swap(operands[first], operands[second]);
  return true;
}

bool Mutator::moveCall(Test &test) {
  if (test.steps.size() < 2)
    return false;
  const auto from = test.stepAt(random_.below(test.steps.size()));
  const NodeId call = *from;
  test.steps.erase(from);
  test.steps.insert(test.stepAt(random_.below(test.steps.size() + 1)), call);
  return true;
}

/// Gives the same arguments to another function that takes them.
bool Mutator::swapCallable(Test &test) {
  const std::size_t position = random_.below(test.steps.size());
  const NodeId original = test.steps[position];
  const std::vector<CallableId> &siblings = catalog_.siblingsOf(test[original].callable);
  if (siblings.size() < 2 || isFull(test))
    return false;
  const CallableId sibling = random_.pick(siblings);
  if (!sequence::isVisible(program_, test.home, sibling))
    return false;
  const std::span<const NodeId> operands = test.operands(original);
  operands_.assign(operands.begin(), operands.end());
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const Node &operand = test[operands_[index]];
    const contracts::OperandRules &rules = contracts_.of(sibling)[index];
    const bool isObject = operand.kind == NodeKind::Call || operand.kind == NodeKind::Output;
    if ((isObject &&
         !catalog_.provides(test, operands_[index],
                            sequence::referentOf(program_, program_.callables[sibling].parameters[index]))) ||
        (operand.kind == NodeKind::Null && rules.forbidsNull()) ||
        (operand.kind == NodeKind::End && !rules.endOf) || (operand.isLength && !rules.counts))
      return false;
    operands_[index] = copyValue(test, operands_[index]);
  }
  test.steps[position] = addCall(program_, test, sibling, operands_);
  return true;
}

bool Mutator::replaceOperand(Test &test, NodeId holder) {
  if (test[holder].kind == NodeKind::List && (test[holder].size == 0 || random_.oneIn(2)))
    return resizeList(test, holder);
  return replaceOperand(test, holder, random_.below(test[holder].size));
}

bool Mutator::replaceOperand(Test &test, NodeId holder, std::uint32_t index) {
  if (test[holder].kind == NodeKind::Container)
    return false;
  noteChange(test, holder, index);
  // The cell that an Output reads must stay the one that its call writes.
  const NodeId old = test.operands(holder)[index];
  if (std::ranges::any_of(test.nodes.ids(), [&](NodeId id) {
        return test[id].kind == NodeKind::Output && test.operands(id)[1] == old;
      }))
    return false;

  const model::UnitId home = test.home;
  generator_.begin(test, indexOf(holder));
  const NodeId operand = generator_.makeOperand(
      holder, index,
      test[holder].kind == NodeKind::Call ? test[holder].callable : anatomy_.placeOf(holder).callable);
  if (!isSet(operand)) {
    test.home = home;
    return false;
  }
  test[operand].isPromising = true;
  test.operands(holder)[index] = operand;
  insertPrelude(test, std::ranges::find_if(test.steps, [&](NodeId step) { return step >= holder; }) -
                          test.steps.begin());
  return true;
}

bool Mutator::resizeList(Test &test, NodeId list) {
  const Anatomy::Place &place = anatomy_.placeOf(list);
  if (!isSet(place.holder))
    return false;
  const Node holder = test[place.holder];
  const std::span<const contracts::OperandRules> rules = contracts_.of(holder);
  const std::span<const NodeId> items = test.operands(list);
  std::vector<NodeId> &resized = operands_;
  resized.assign(items.begin(), items.end());
  const bool isTerminated = !rules.empty() && rules[place.index].isNullTerminated && !resized.empty();
  std::size_t most = kMostCalls;
  if (holder.kind != NodeKind::Container) {
    const sequence::Referent referent = sequence::referentOf(program_, holder, place.index);
    if (!referent.isPointer && program_.types[referent.type].count != 0)
      most = program_.types[referent.type].count;
    else if (referent.isPointer && (rules.empty() || !(rules[place.index].hasExtent() || isTerminated)))
      return false;
  }

  const std::size_t count = resized.size() - isTerminated;
  if (count > isTerminated && (count >= most || random_.oneIn(3))) {
    resized.erase(resized.begin() + static_cast<std::ptrdiff_t>(random_.below(count)));
  } else {
    generator_.begin(test, indexOf(list));
    const NodeId item = count < most ? generator_.makeOperand(list, 0, place.callable) : kNo<NodeId>;
    if (!isSet(item))
      return false;
    resized.insert(resized.begin() + static_cast<std::ptrdiff_t>(random_.below(count + 1)), item);
  }
  test.setOperands(list, resized);
  return true;
}

} // namespace allele::search

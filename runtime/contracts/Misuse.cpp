// The rules that any C or C++ interface has, whether or not it says so. They err on the side of the subject:
// a fault that is listed as misuse is still listed, while misuse reported as a fault costs the user's trust.
#include "runtime/contracts/Triage.h"

#include "runtime/contracts/Names.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <algorithm>

namespace allele::contracts {
namespace {

using model::CallableKind;
using model::FailureClass;
using model::isSet;
using model::TypeKind;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;

constexpr std::string_view kUntypedRule = "a void pointer must point at what the code expects";

class Inspection {
public:
  Inspection(const model::Program &program, const Contracts &contracts, const sequence::Test &test)
      : program_(program), contracts_(contracts), test_(test) {}

  bool callsAny(std::initializer_list<CallableKind> kinds) const {
    return any([&](NodeId id) { return isCall(id) && std::ranges::count(kinds, callableOf(id).kind) != 0; });
  }

  bool guessesTypes() const {
    return any([&](NodeId id) { return isCall(id) && callableOf(id).hasGuessedTypes; });
  }

  bool passesNull() const {
    return any([&](NodeId id) {
      const Node &node = test_[id];
      if (node.kind != NodeKind::Aggregate && node.kind != NodeKind::List)
        return node.kind == NodeKind::Null;
      if (node.kind == NodeKind::Aggregate && isInitialized(id))
        return false;
      for (std::size_t index = 0; index < node.size; ++index)
        if (!isSet(test_.operands(id)[index]) && !model::isScalar(kindOf(referentOf(program_, node, index))))
          return true;
      return false;
    });
  }

  bool passesUnlistedEnumerator() const {
    return any([&](NodeId id) {
      const model::Type &type = program_.types[test_[id].type];
      return test_[id].kind == NodeKind::Scalar && type.kind == TypeKind::Enum &&
             std::ranges::count(type.enumerators, sequence::toInteger(type, test_[id].bits),
                                &model::Enumerator::value) == 0;
    });
  }

  bool passesNegativeLength() const {
    return any([&](NodeId id) {
      const std::span<const OperandRules> rules = contracts_.of(test_[id]);
      for (std::size_t index = 0; index < rules.size(); ++index) {
        const NodeId operand = test_.operands(id)[index];
        if (rules[index].counts && isSet(operand) && test_[operand].kind == NodeKind::Scalar &&
            sequence::toInteger(program_.types[test_[operand].type], test_[operand].bits) < 0)
          return true;
      }
      return false;
    });
  }

  bool skipsInitializer() const {
    return any([&](NodeId id) {
      return test_[id].kind == NodeKind::Aggregate && !contracts_.initializersOf(test_[id].type).empty() &&
             !isInitialized(id);
    });
  }

  /// A struct whose fields say where things are, or how many, has invariants that the test may not know.
  bool fillsStructByHand() const {
    return any([&](NodeId id) {
      if (test_[id].kind != NodeKind::Aggregate || isInitialized(id))
        return false;
      return std::ranges::any_of(program_.types[test_[id].type].fields, [&](const model::Field &field) {
        return !model::isScalar(program_.types[field.type].kind);
      });
    });
  }

  bool usesIterator() const {
    return any(
        [&](NodeId id) { return isCall(id) && hasWord(program_.types[test_[id].type].name, {"iterator"}); });
  }

  /// Whether one call has to do with two objects, of which one may have to be, or outlive, the other's owner.
  bool relatesHandles() const {
    return any([&](NodeId id) {
      if (!isCall(id))
        return false;
      std::size_t objects = isObject(id) && !isHandle(id);
      bool hasHandle = false;
      for (std::size_t index = 0; index < test_[id].size; ++index)
        if (const NodeId operand = test_.operands(id)[index]; isObject(operand)) {
          ++objects;
          hasHandle |= isHandle(operand) || referentOf(program_, test_[id], index).isPointer ||
                       std::ranges::count(test_.operands(id), operand) > 1;
        }
      return objects > 1 && hasHandle;
    });
  }

  bool hasSeveralObjects() const {
    return std::ranges::count_if(test_.nodes.ids(), [&](NodeId id) { return isObject(id); }) > 1;
  }

  bool initializesTwice() const {
    return any([&](NodeId id) {
      return test_[id].kind == NodeKind::Aggregate &&
             std::ranges::count_if(test_.steps, [&](NodeId step) { return initializes(step, id); }) > 1;
    });
  }

  /// Whether the call takes from its object, or ends something, as its name has it.
  bool takes(NodeId call) const {
    return isSet(call) && hasWord(bareNameOf(call),
                                  {"pop", "peek", "top", "front", "back", "end", "close", "leave", "exit"});
  }

  /// Whether it takes from an object that it made, or ends something there, more often than it has done
  /// anything else.
  bool takesTooMuch() const {
    return any([&](NodeId object) {
      if (!isCall(object) || callableOf(object).kind != CallableKind::Constructor)
        return false;
      int given = 0;
      for (const NodeId step : test_.steps) {
        if (test_[step].size == 0 || test_.operands(step)[0] != object)
          continue;
        if (takes(step) && given == 0)
          return true;
        given += !takes(step) ? 1 : hasWord(bareNameOf(step), {"peek", "top", "front", "back"}) ? 0 : -1;
      }
      return false;
    });
  }

  /// A counter that starts at the bottom of its type overflows at the first step down.
  bool startsAtLowestValue() const {
    return any([&](NodeId id) {
      return isCall(id) && callableOf(id).kind == CallableKind::Constructor &&
             std::ranges::any_of(test_.operands(id), [&](NodeId operand) {
               const model::Type &type = program_.types[test_[operand].type];
               return test_[operand].kind == NodeKind::Scalar && type.kind == TypeKind::Integer &&
                      type.isSigned &&
                      test_[operand].bits - (sequence::Bits{1} << (8 * type.size - 1)) < test_.steps.size();
             });
    });
  }

  /// Whether a method with no branch at all, and so with no check, is given a position or an amount.
  /// A setter counts only if that is negative.
  bool indexesBlindly() const {
    return any([&](NodeId id) {
      if (!isCall(id) || callableOf(id).kind != CallableKind::Method || !isSet(callableOf(id).function) ||
          std::ranges::count(program_.functions[callableOf(id).function].outcomes, model::OutcomeKind::Branch,
                             &model::Outcome::kind) != 0)
        return false;
      for (std::size_t index = 0; index < test_[id].size; ++index) {
        const model::Slot &parameter = callableOf(id).parameters[index];
        const model::Type &type = program_.types[parameter.type];
        const bool isIndex = !hasWord(bareNameOf(id), {"set"}) &&
                             hasWord(parameter.name, {"i", "idx", "index", "pos", "offset", "count"});
        const bool isOffset = hasWord(bareNameOf(id), {"offset", "size", "length", "index", "position"});
        if (type.kind == TypeKind::Integer &&
            (isIndex || (isOffset && sequence::toInteger(type, test_[test_.operands(id)[index]].bits) < 0)))
          return true;
      }
      return false;
    });
  }

  bool skipsGlobalInitializer() const {
    return std::ranges::any_of(program_.callables, isGlobalInitializer) &&
           !any([&](NodeId id) { return isCall(id) && isGlobalInitializer(callableOf(id)); });
  }

  /// Whether a handle is used after a call that may have changed the object that it came from.
  bool usesStaleHandle() const {
    return any([&](NodeId handle) {
      if (!isCall(handle) || !isObject(handle) || !isHandle(handle) || test_[handle].size == 0)
        return false;
      const NodeId owner = test_.operands(handle)[0];
      const auto change = std::ranges::find_if(test_.steps, [&](NodeId step) {
        return step > handle && test_[step].size != 0 && test_.operands(step)[0] == owner &&
               referentOf(program_, test_[step], 0).isWritable();
      });
      return isObject(owner) && std::any_of(change, test_.steps.end(), [&](NodeId step) {
               return step != *change && std::ranges::count(test_.operands(step), handle) != 0;
             });
    });
  }

  /// Whether a struct goes to a call whose name suits another of its initialisers better than the one that it
  /// had.
  bool mixesFamilies() const {
    return any([&](NodeId id) {
      const auto used = std::ranges::find_if(test_.steps, [&](NodeId step) {
        return test_[id].kind == NodeKind::Aggregate && initializes(step, id);
      });
      return used != test_.steps.end() && std::any_of(used, test_.steps.end(), [&](NodeId step) {
               const std::string &name = callableOf(step).name;
               return std::ranges::count(test_.operands(step), id) != 0 &&
                      std::ranges::any_of(contracts_.initializersOf(test_[id].type),
                                          [&](model::CallableId other) {
                                            return commonPrefix(name, program_.callables[other].name) >
                                                   commonPrefix(name, callableOf(*used).name);
                                          });
             });
    });
  }

  /// Whether the test goes on after a call that may have failed for want of memory.
  bool ignoresFailedAllocation() const {
    const auto armed = std::ranges::find(test_.steps, "allele_fail_allocation",
                                         [&](NodeId step) { return callableOf(step).name; });
    return std::count_if(armed, test_.steps.end(),
                         [&](NodeId step) { return isSubjects(callableOf(step).kind); }) > 1;
  }

  bool fillsPointerTwice() const {
    return any([&](NodeId id) {
      return test_[id].kind == NodeKind::List && program_.types[test_[id].type].kind == TypeKind::Pointer &&
             std::ranges::count_if(test_.steps, [&](NodeId step) {
               return std::ranges::count(test_.operands(step), id) != 0;
             }) > 1;
    });
  }

  /// Whether it releases a `void *` that no trial has shown to be the caller's.
  bool releasesLoan() const {
    return std::ranges::any_of(test_.steps, [&](NodeId step) {
      return soundsLikeRelease(callableOf(step)) &&
             std::ranges::any_of(test_.operands(step), [&](NodeId operand) {
               return isCall(operand) && program_.types[test_[operand].type].kind == TypeKind::Void &&
                      contracts_.releaserOf(test_[operand].callable) != test_[step].callable;
             });
    });
  }

  /// Bytes of no given length, where the code has turned out to look inside.
  bool forgesHandle() const {
    return any([&](NodeId id) {
      const std::span<const OperandRules> rules = contracts_.of(test_[id]);
      for (std::size_t index = 0; index < rules.size(); ++index)
        if (const NodeId operand = test_.operands(id)[index]; rules[index].minElements != 0 &&
                                                              !rules[index].hasExtent() && isSet(operand) &&
                                                              isUntyped(operand))
          return true;
      return false;
    });
  }

  bool passesUntypedMemory() const {
    return any([&](NodeId id) { return isUntyped(id); });
  }

private:
  template <class Predicate>
  bool any(Predicate predicate) const {
    return std::ranges::any_of(test_.nodes.ids(), predicate);
  }

  bool isUntyped(NodeId id) const {
    return test_[id].kind == NodeKind::Buffer && program_.types[test_[id].type].kind == TypeKind::Void;
  }
  bool isCall(NodeId id) const { return test_[id].kind == NodeKind::Call; }
  const model::LinkedCallable &callableOf(NodeId id) const { return program_.callables[test_[id].callable]; }
  std::string_view bareNameOf(NodeId call) const {
    const std::string_view name = callableOf(call).name;
    return name.substr(name.rfind(':') + 1);
  }
  TypeKind kindOf(const sequence::Referent &referent) const {
    return referent.isPointer ? TypeKind::Pointer : program_.types[referent.type].kind;
  }

  bool isObject(NodeId id) const {
    if (!isSet(id) || test_[id].kind == NodeKind::Null)
      return false;
    const TypeKind kind = program_.types[test_[id].type].kind;
    return kind == TypeKind::Object || kind == TypeKind::Struct;
  }

  /// Whether it stands for something that lives elsewhere. A class that a method returns, and that has
  /// nothing to destroy, is taken for such a view.
  bool isHandle(NodeId id) const {
    if (!isCall(id) || sequence::referentOf(program_, callableOf(id).result).isIndirect)
      return true;
    const model::Type &type = program_.types[test_[id].type];
    return callableOf(id).kind == CallableKind::Method && type.kind == TypeKind::Object &&
           !isSet(type.destructor);
  }

  bool initializes(NodeId step, NodeId aggregate) const {
    return std::ranges::count(contracts_.initializersOf(test_[aggregate].type), test_[step].callable) != 0 &&
           test_.operands(step)[0] == aggregate;
  }

  /// Whether the first call that it goes to is its initialiser.
  bool isInitialized(NodeId aggregate) const {
    const auto first = std::ranges::find_if(test_.steps, [&](NodeId step) {
      return isSubjects(callableOf(step).kind) && std::ranges::count(test_.operands(step), aggregate) != 0;
    });
    return first != test_.steps.end() && initializes(*first, aggregate);
  }

  const model::Program &program_;
  const Contracts &contracts_;
  const sequence::Test &test_;
};

} // namespace

bool isGlobalInitializer(const model::LinkedCallable &callable) {
  return callable.kind == CallableKind::Function && callable.access <= model::Access::Source &&
         callable.parameters.empty() && hasWordEndingIn(callable.name, {"init"}) &&
         !soundsLikeRelease(callable);
}

std::string_view findBrokenRule(const model::Program &program, const Contracts &contracts,
                                const sequence::Test &test, const sequence::Failure &failure) {
  const Inspection calls(program, contracts, test);
  const FailureClass group = failure.group;
  const bool isAboutMemory = group != FailureClass::Arithmetic;
  const bool isAboutOwnership = group == FailureClass::Lifetime || group == FailureClass::Leak;

  if (group == FailureClass::Abort)
    return "the code asserts or aborts on purpose, so this is a precondition";
  if (usesInternals(program, test))
    return "an internal function's callers may keep preconditions that the test does not";
  if (calls.guessesTypes())
    return "a template must be given the types that it is meant for";
  if (calls.callsAny({CallableKind::FieldSetter, CallableKind::GlobalSetter}))
    return "a field or a global that is set by hand must keep the code's invariants";
  if (calls.skipsInitializer() || calls.initializesTwice() || calls.mixesFamilies())
    return "a struct must be initialised once, by the call that goes with its use";
  if (calls.skipsGlobalInitializer())
    return "the library must be initialised before it is used";
  if (calls.indexesBlindly() && failure.kind != "invalid-division" && group != FailureClass::Leak)
    return "a position or an amount that a method never checks must be in range";
  if (calls.takesTooMuch() || (failure.kind == "library-assertion" && calls.takes(test.steps.back())))
    return "there must be something to take, or to end";
  if (failure.kind == "signed-overflow" && calls.startsAtLowestValue())
    return "an object must not start from the lowest value of a type";
  if (calls.passesUnlistedEnumerator())
    return "an enum must hold one of its enumerators";
  if (calls.passesNegativeLength())
    return "a length must not be negative";
  if (calls.usesIterator())
    return "an iterator must stay within its own, unchanged container";
  if (!isAboutMemory)
    return calls.forgesHandle() ? kUntypedRule : std::string_view();
  if (group != FailureClass::Leak && calls.passesNull() &&
      (group == FailureClass::Null || group == FailureClass::Other))
    return kNullRule;
  if (group == FailureClass::Leak && calls.fillsPointerTwice())
    return "a handle must be released before its variable is filled again";
  if (group == FailureClass::Lifetime && calls.releasesLoan())
    return "memory that is only lent must not be released";
  if (calls.usesStaleHandle())
    return "a handle must not be used once its owner has changed";
  if (group != FailureClass::Leak && calls.ignoresFailedAllocation())
    return "a call that reports failure must not be built on";
  if (calls.fillsStructByHand())
    return "the fields of a struct must agree with each other";
  if (calls.callsAny({CallableKind::Script}) && group != FailureClass::Leak)
    return "a callback must return what its caller expects";
  if (calls.passesUntypedMemory() && !isSet(failure.variable))
    return kUntypedRule;
  if (group == FailureClass::Lifetime && isSet(failure.variable))
    return "the code takes or keeps what it is given, so that must be allocated and stay alive";
  if (failure.kind == "overlapping-copy" && isSet(failure.variable))
    return "an input and an output must not overlap";
  if (calls.relatesHandles() || (isAboutOwnership && calls.hasSeveralObjects()))
    return "objects that are used together must be related, and have one owner each";
  return {};
}

} // namespace allele::contracts

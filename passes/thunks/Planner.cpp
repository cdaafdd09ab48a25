#include "passes/thunks/Planner.h"

#include "passes/ast/Declarator.h"
#include "passes/thunks/Accessors.h"
#include "passes/thunks/Callbacks.h"
#include "passes/thunks/Fakes.h"
#include "passes/thunks/Makers.h"
#include "passes/thunks/ThunkText.h"
#include "passes/thunks/Variadics.h"
#include "runtime/model/Program.h"

#include <set>

namespace allele::thunks {
namespace {

using namespace model;

class Planner {
public:
  explicit Planner(ast::Subject &subject) : draft_(subject), types_(subject.types()) {}

  Plan run() {
    draft_.subject.compiler().parse(preludeText(draft_.isCxx() ? Language::Cxx : Language::C));
    for (const ast::Function &function : draft_.subject.functions()) {
      if (function.isVariadic)
        addVariants(draft_, function);
      else
        draft_.add({.callable = function.callable,
                    .macro = function.macro,
                    .isSpeculative = function.isSpeculative,
                    .isReported = function.macro.empty()});
    }
    addGlobalAccessors(draft_);
    addEnvironment();
    for (const ast::Undefined &function : draft_.subject.undefined())
      addStub(draft_, function);
    // Serving a callable adds others, which are served in their turn.
    for (std::size_t served = 0; served != draft_.entries().size();)
      serve(draft_.entries()[served++].callable);
    return draft_.finish();
  }

private:
  void addEnvironment() {
    const Slot character = types_.slot(types_.named("char $"));
    const Slot data = draft_.pointerSlot(character, true, "data");
    Slot name = draft_.pointerSlot(character, true, "name");
    name.isNonNull = true;
    const auto add = [&](const std::string &function, const std::vector<Slot> &parameters, Slot result) {
      draft_.add({.callable = {.kind = CallableKind::Environment,
                               .key = function,
                               .name = function,
                               .pattern = function + "(" + draft_.placeholders(parameters) + ")",
                               .parameters = parameters,
                               .result = std::move(result)}});
    };
    add("allele_set_stdin", {data, draft_.lengthSlot("size", 0)}, draft_.voidSlot());
    add("allele_write_file", {name, data, draft_.lengthSlot("size", 1)}, draft_.pointerSlot(character, true));
    if (const TypeId file = draft_.subject.fileType(); isSet(file))
      add("allele_open_stream", {data, draft_.lengthSlot("size", 0)},
          draft_.pointerSlot(types_.slot(file), false));
    add("allele_open_descriptor", {name}, types_.slot(types_.named("int $")));
    add("allele_fail_allocation", {types_.slot(types_.named("unsigned int $"), "nth")}, draft_.voidSlot());

    draft_.add({.callable = {.kind = CallableKind::Deleter,
                             .key = "deleter free",
                             .name = "free",
                             .pattern = "@free($0)",
                             .parameters = {draft_.pointerSlot(draft_.voidSlot(), false)},
                             .result = draft_.voidSlot()}});
  }

  void serve(const Callable &callable) {
    if (callable.result.reference == Reference::None)
      addDestructor(draft_, callable.result.type);
    if (callable.kind == CallableKind::Internal || callable.kind == CallableKind::Deleter)
      return;
    offer(callable.result.type);
    if (callable.kind == CallableKind::Accessor)
      return;

    const Type &result = types_[callable.result.type];
    if (isSubjects(callable.kind) && result.kind == TypeKind::Pointer && !result.isElementConst)
      addDeleter(draft_, result.element);
    const bool isOfRecord = callable.kind == CallableKind::FieldSetter;
    const Use use{isOfRecord ? types_[callable.parameters.front().type].name : callable.name,
                  callable.declaredIn};
    for (const Slot &parameter : callable.parameters) {
      const bool isReceiver =
          &parameter == &callable.parameters.front() && (callable.kind == CallableKind::Method || isOfRecord);
      // A subclass made up only to call its own overrides would test nothing.
      if (!isReceiver || !callable.symbol.empty())
        want(parameter, use);
      if (!isSubjects(callable.kind))
        continue;
      const Type &type = types_[parameter.type];
      if (type.kind == TypeKind::Pointer && !type.isElementConst)
        expectChanges(type.element);
      if (isReceiver || (parameter.reference == Reference::Lvalue && !parameter.isConst))
        expectChanges(parameter.type);
    }
  }

  /// Sees to it that a test can come by a value for the slot.
  void want(const Slot &slot, const Use &use) {
    const Type &type = types_[slot.type];
    const bool isCallback =
        type.kind == TypeKind::Function || types_.facts(slot.type).standardName == "function" ||
        (type.kind == TypeKind::Pointer && types_[type.element].kind == TypeKind::Function);
    if (isCallback) {
      callbacks_.serve(slot, use);
      return;
    }
    if (isSet(type.element))
      want(types_.slot(type.element, slot.name), use);
    if (!wanted_.insert(slot.type).second)
      return;

    if (type.kind == TypeKind::Text || type.kind == TypeKind::Sequence) {
      addBuilder(draft_, slot.type);
    } else if (type.kind == TypeKind::Object) {
      addMakers(draft_, slot.type);
      addSubclass(draft_, slot.type);
      allowSetting(slot.type);
    } else if (type.kind == TypeKind::Struct && !type.definedIn.empty()) {
      // Members keep their typedefs, which name callbacks; fields include the arrays.
      const Use inRecord{type.name, {type.definedIn}};
      for (const ast::Member &member : draft_.subject.members(slot.type))
        want(member.slot, inRecord);
      for (const Field &field : type.fields)
        if (types_[field.type].kind != TypeKind::Pointer)
          want(types_.slot(field.type, field.name), inRecord);
    }
  }

  /// Sees to it that a test can read a value of the type, and what that points at.
  void offer(TypeId id) {
    if (!offered_.insert(id).second)
      return;
    const Type &type = types_[id];
    if (type.kind == TypeKind::Pointer)
      offer(type.element);
    else
      addAccessors(draft_, id);
    for (const Base &base : type.bases)
      offer(base.type);
  }

  void expectChanges(TypeId id) {
    offer(id);
    allowSetting(id);
  }

  void allowSetting(TypeId id) {
    if (!settable_.insert(id).second)
      return;
    addFieldSetters(draft_, id);
    for (const Base &base : types_[id].bases)
      allowSetting(base.type);
  }

  Draft draft_;
  ast::TypeTable &types_;
  Callbacks callbacks_{draft_};
  std::set<TypeId> wanted_;
  std::set<TypeId> offered_;
  std::set<TypeId> settable_;
};

} // namespace

Plan planUnit(ast::Subject &subject) {
  return Planner(subject).run();
}

} // namespace allele::thunks

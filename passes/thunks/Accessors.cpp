#include "passes/thunks/Accessors.h"

#include "passes/ast/Declarator.h"
#include "runtime/model/Program.h"

#include <algorithm>
#include <set>

namespace allele::thunks {
namespace {

using namespace model;

/// How many elements of a container or a tuple can be read, and how long a global array may be.
constexpr std::size_t kReadableElements = 3;
constexpr std::size_t kReadableAlternatives = 8;
constexpr std::uint64_t kMostGlobalElements = 8;

bool isRecord(const Type &type) {
  return type.kind == TypeKind::Struct || type.kind == TypeKind::Object;
}

/// Only C++ classes are read by reference: bit-fields and the bits of a vector have no address.
Slot outputSlot(const Draft &draft, Slot value) {
  const TypeKind kind = draft.types[value.type].kind;
  value.isConst = draft.isCxx() && !isScalar(kind) && kind != TypeKind::Pointer;
  value.reference = value.isConst ? Reference::Lvalue : Reference::None;
  return value;
}

class AccessorWriter {
public:
  AccessorWriter(Draft &draft, TypeId type) : draft_(draft), types_(draft.types), type_(type) {}

  void addAll() {
    const Type &type = types_[type_];
    if (type.kind == TypeKind::Text)
      addViewer();
    else if (type.kind == TypeKind::Sequence)
      addElements(types_.facts(type_).standardName);
    else if (!type.definedIn.empty())
      addMembers();
    else if (type.kind == TypeKind::Object)
      addStandard(types_.facts(type_).standardName);
  }

private:
  void add(std::string name, std::string pattern, const Slot &result, std::string guard = {}) {
    const bool isConst = result.reference == Reference::None || result.isConst;
    draft_.addFor(type_,
                  {.kind = CallableKind::Accessor,
                   .key = isConst ? "const" : "",
                   .name = std::move(name),
                   .pattern = std::move(pattern),
                   .parameters = {draft_.referenceSlot(type_, isConst)},
                   .result = result},
                  std::move(guard));
  }

  void addPart(std::string name, std::string pattern, const Slot &part, std::string guard = {}) {
    add(std::move(name), std::move(pattern), outputSlot(draft_, part), std::move(guard));
  }

  void addMethod(const std::string &name, const std::string &resultDeclarator) {
    if (const TypeId result = types_.named(resultDeclarator); isSet(result))
      add(name, "$0." + name + "()", types_.slot(result));
  }

  void addViewer() {
    types_[type_].viewer = draft_.addFor(
        type_, {.kind = CallableKind::Internal,
                .name = "view",
                .pattern = "((const void **)__result)[0] = $0.data(); ((@size_t *)__result)[1] = $0.size()",
                .parameters = {draft_.referenceSlot(type_, true)},
                .result = draft_.voidSlot()});
  }

  void addElements(const std::string &family) {
    addMethod("size", "unsigned long $");
    const Slot element = types_.slot(types_[type_].element);
    const std::string hasElements = "!$0.empty()";
    if (family == "vector" || family == "deque") {
      for (std::size_t index = 0; index < kReadableElements; ++index)
        addPart("at", "$0.at(" + std::to_string(index) + ")", element);
    } else if (family == "list") {
      addPart("front", "$0.front()", element, hasElements);
    } else if (family == "set" || family == "multiset") {
      addPart("begin", "*$0.begin()", element, hasElements);
    } else if (family == "map" || family == "multimap") {
      const std::vector<Slot> parts = types_.typeArguments(type_, 2);
      addPart("first", "$0.begin()->first", parts[0], hasElements);
      addPart("second", "$0.begin()->second", parts[1], hasElements);
    }
  }

  void addMembers() {
    const bool isObject = types_[type_].kind == TypeKind::Object;
    for (const auto &[slot, isConst] : draft_.subject.members(type_)) {
      const Type &type = types_[slot.type];
      if (isObject || (type.kind == TypeKind::Pointer && isRecord(types_[type.element])))
        addPart(slot.name, "$0." + slot.name, slot);
      if (isObject && !isConst && isRecord(type) && !type.definedIn.empty())
        add(slot.name, "$0." + slot.name, draft_.referenceSlot(slot.type, false));
    }
    for (const TypeId base : draft_.subject.virtualBases(type_)) {
      const Slot result = draft_.referenceSlot(base, false);
      add(types_[base].name, "static_cast<" + ast::typeName(ast::declaratorOf(result)) + ">($0)", result);
    }
  }

  void addStandard(const std::string &family) {
    const std::string spelling = ast::typeName(types_[type_].declarator);
    if (family == "basic_ostringstream" || family == "basic_stringstream") {
      addMethod("str", "std::basic_string<" + spelling + "::char_type> $");
    } else if (family == "filesystem::path") {
      addMethod("string", "std::string $");
    } else if (family == "chrono::duration") {
      addMethod("count", spelling + "::rep $");
    } else if (family == "span" || family == "stack" || family == "queue") {
      addMethod("size", "unsigned long $");
    } else if (family == "pair" || family == "tuple" || family == "variant") {
      addAlternatives(family);
    } else if (family == "optional" || family == "array" || family == "unique_ptr" ||
               family == "shared_ptr") {
      for (const Slot &element : types_.typeArguments(type_, 1))
        addContent(family, element);
    }
  }

  void addAlternatives(const std::string &family) {
    if (family == "variant")
      addMethod("index", "unsigned long $");
    const std::vector<Slot> parts = types_.typeArguments(type_, kReadableAlternatives);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const std::string member = index == 0 ? "first" : "second";
      if (family == "pair")
        addPart(member, "$0." + member, parts[index]);
      else
        addPart("get", "std::get<" + std::to_string(index) + ">($0)", parts[index]);
    }
  }

  void addContent(const std::string &family, const Slot &element) {
    if (family == "optional") {
      addMethod("has_value", "bool $");
      addPart("value", "$0.value()", element);
    } else if (family == "array") {
      for (std::size_t index = 0;
           index < std::min<std::uint64_t>(types_.extent(type_), kReadableAlternatives); ++index)
        addPart("at", "$0[" + std::to_string(index) + "]", element);
    } else {
      const Type &pointee = types_[element.type];
      add("get", "$0.get()",
          draft_.pointerSlot(pointee.kind == TypeKind::Array ? types_.slot(pointee.element) : element,
                             element.isConst));
    }
  }

  Draft &draft_;
  ast::TypeTable &types_;
  TypeId type_;
};

bool isLength(const Draft &draft, const ast::Member &member) {
  const std::string &name = member.slot.name;
  return !member.isConst && draft.types[member.slot.type].kind == TypeKind::Integer &&
         (mentions(name, {"len", "size", "count", "max", "avail", "num", "cap"}) || name == "n" ||
          name.starts_with("n_"));
}

bool isBuffer(const Draft &draft, const ast::Member &member) {
  const Type &type = draft.types[member.slot.type];
  return !member.isConst && type.kind == TypeKind::Pointer &&
         (isScalar(draft.types[type.element].kind) || draft.types[type.element].kind == TypeKind::Void);
}

/// The members that count the elements of `members[buffer]`: those right after it, or else the one before.
std::vector<std::size_t> lengthsOf(const Draft &draft, const std::vector<ast::Member> &members,
                                   std::size_t buffer, const std::set<std::size_t> &taken) {
  std::vector<std::size_t> lengths;
  const std::string &name = members[buffer].slot.name;
  const auto isNamedAfter = [&](std::size_t length, std::size_t pointer) {
    return pointer < members.size() &&
           mentions(members[length].slot.name, {lowercase(members[pointer].slot.name)});
  };
  for (std::size_t at = buffer + 1; at < members.size() && isLength(draft, members[at]); ++at) {
    const bool belongsToNext = isNamedAfter(at, at + 1) && isBuffer(draft, members[at + 1]);
    if (!members[at].slot.name.starts_with(name) && (!lengths.empty() || belongsToNext))
      break;
    lengths.push_back(at);
  }
  if (lengths.empty() && buffer > 0 && isLength(draft, members[buffer - 1]) && !taken.contains(buffer - 1))
    lengths.push_back(buffer - 1);
  return lengths;
}

void addGlobal(Draft &draft, Callable getter) {
  const Slot value = getter.result;
  Callable setter = getter;
  setter.kind = CallableKind::GlobalSetter;
  setter.key = "set " + getter.key;
  setter.parameters = {draft.inputSlot(value)};
  setter.pattern += " = $0";
  setter.result = draft.voidSlot();
  getter.key = "get " + getter.key;
  getter.result = outputSlot(draft, value);
  draft.add({.callable = std::move(setter)});
  draft.add({.callable = std::move(getter)});
}

} // namespace

void addAccessors(Draft &draft, TypeId type) {
  if (draft.types.facts(type).isNameable && draft.types[type].size != 0)
    AccessorWriter(draft, type).addAll();
}

void addFieldSetters(Draft &draft, TypeId record) {
  if (!draft.types.facts(record).isNameable)
    return;
  const std::vector<ast::Member> members = draft.subject.members(record);
  std::vector<std::vector<std::size_t>> lengths(members.size());
  std::set<std::size_t> taken;
  for (std::size_t at = 0; at < members.size(); ++at)
    if (isBuffer(draft, members[at])) {
      lengths[at] = lengthsOf(draft, members, at, taken);
      taken.insert(lengths[at].begin(), lengths[at].end());
    }

  for (std::size_t at = 0; at < members.size(); ++at) {
    const auto &[field, isConst] = members[at];
    if (isConst || taken.contains(at))
      continue;
    Callable setter{.kind = CallableKind::FieldSetter, .name = field.name, .result = draft.voidSlot()};
    setter.parameters = {draft.referenceSlot(record, false), draft.inputSlot(field)};
    setter.pattern =
        "$0." + field.name + " = " + ast::placeholder(1, setter.parameters[1], draft.types[field.type]);
    for (const std::size_t length : lengths[at]) {
      setter.pattern +=
          "; $0." + members[length].slot.name + " = $" + std::to_string(setter.parameters.size());
      setter.parameters.emplace_back(members[length].slot).lengthOf = 1;
    }
    draft.addFor(record, std::move(setter));
  }
}

void addGlobalAccessors(Draft &draft) {
  for (const Callable &global : draft.subject.globals()) {
    const Type &type = draft.types[global.result.type];
    const TypeKind pointee = type.kind == TypeKind::Pointer ? draft.types[type.element].kind : TypeKind::Void;
    if (isScalar(type.kind) || type.kind == TypeKind::Struct || type.kind == TypeKind::Text ||
        pointee == TypeKind::Struct || pointee == TypeKind::Object)
      addGlobal(draft, global);
    if (type.kind != TypeKind::Array || type.count > kMostGlobalElements ||
        !isScalar(draft.types[type.element].kind) || !draft.types.facts(type.element).isNameable)
      continue;
    for (std::uint64_t index = 0; index < type.count; ++index) {
      const std::string subscript = "[" + std::to_string(index) + "]";
      Callable element = global;
      element.key += subscript;
      element.pattern += subscript;
      element.result = draft.types.slot(type.element, global.name);
      addGlobal(draft, std::move(element));
    }
  }
}

} // namespace allele::thunks

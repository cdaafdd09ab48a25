#include "passes/thunks/Makers.h"

#include "passes/ast/Declarator.h"
#include "passes/thunks/Fakes.h"

#include <algorithm>
#include <limits>

namespace allele::thunks {
namespace {

using namespace model;

/// A larger std::array gets its first elements, and zeroes for the rest.
constexpr std::uint64_t kMostArrayElements = 16;
constexpr std::size_t kAllArguments = std::numeric_limits<std::size_t>::max();

class MakerWriter {
public:
  MakerWriter(Draft &draft, TypeId type)
      : draft_(draft), types_(draft.types), type_(type), spelling_(ast::typeName(types_[type].declarator)) {}

  void addAll() {
    const std::string &family = types_.facts(type_).standardName;
    if (types_[type_].key == "decltype(nullptr)") {
      add({.pattern = "nullptr"});
    } else if (draft_.subject.isSimpleAggregate(type_)) {
      addAggregate();
    } else if (family.starts_with("basic_") && family.ends_with("stream")) {
      addStream(family);
    } else if (!family.empty()) {
      // An iterator that belongs to no container is good for nothing, and the rest are built from parts.
      // A default constructor that is a template, as a smart pointer's is, shows only when it is tried.
      if ((types_.facts(type_).isDefaultConstructible || mentions(family, {"_ptr", "optional"})) &&
          !family.starts_with('_') && !mentions(family, {"iterator", "pair", "tuple", "duration", "complex"}))
        construct({});
      addStandard(family);
    }
  }

private:
  void add(Callable maker) {
    maker.kind = CallableKind::Maker;
    maker.name = types_[type_].name;
    maker.result = types_.slot(type_);
    maker.needsExactTypes = true;
    for (const Slot &parameter : maker.parameters)
      maker.key += " " + types_[parameter.type].key;
    draft_.addFor(type_, std::move(maker));
  }

  void construct(std::vector<Slot> values, std::string_view brackets = "()") {
    for (Slot &value : values)
      value = draft_.inputSlot(value);
    add({.pattern = spelling_ + brackets[0] + draft_.placeholders(values) + brackets[1],
         .parameters = values});
  }

  void constructFrom(const std::string &declarator, std::string name) {
    if (const TypeId source = types_.named(declarator); isSet(source))
      construct({types_.slot(source, std::move(name))});
  }

  void addAggregate() {
    std::vector<Slot> values;
    for (const ast::Member &member : draft_.subject.members(type_))
      values.push_back(member.slot);
    if (!values.empty())
      construct(values, "{}");
  }

  void addStandard(const std::string &family) {
    if (family == "pair" || family == "tuple") {
      construct(types_.typeArguments(type_, kAllArguments));
    } else if (family == "variant") {
      for (const Slot &alternative : types_.typeArguments(type_, kAllArguments))
        construct({alternative});
    } else if (family == "filesystem::path" || family == "runtime_error" || family == "logic_error") {
      constructFrom("std::string $", family == "filesystem::path" ? "path" : "message");
    } else if (family == "bitset") {
      constructFrom("unsigned long long $", "bits");
    } else if (family == "chrono::time_point") {
      constructFrom(spelling_ + "::duration $", "sinceEpoch");
    } else if (family == "stack" || family == "queue") {
      constructFrom(spelling_ + "::container_type $", "items");
    } else if (mentions(family,
                        {"optional", "duration", "complex", "array", "span", "_ptr", "reference_wrapper"})) {
      for (const Slot &element : types_.typeArguments(type_, 1))
        addWrapper(family, element);
    }
  }

  void addWrapper(const std::string &family, Slot element) {
    element.name = "value";
    if (family == "optional" || family == "chrono::duration") {
      construct({element});
    } else if (family == "complex") {
      construct({element, element});
    } else if (family == "reference_wrapper") {
      construct({draft_.referenceSlot(element.type, element.isConst)});
    } else if (family == "array") {
      construct(std::vector(std::min(types_.extent(type_), kMostArrayElements), element), "{}");
    } else if (family == "span") {
      addSpan(draft_.pointerSlot(element, element.isConst, "data"));
    } else if (family == "weak_ptr") {
      constructFrom("std::shared_ptr<" + ast::typeName(element.declarator) + "> $", "owner");
    } else if (family == "shared_ptr" || (family == "unique_ptr" && hasDefaultDeleter())) {
      addOwners(family, element);
    }
  }

  void addSpan(Slot data) {
    const std::uint64_t extent = types_.extent(type_);
    if (extent == std::numeric_limits<std::uint64_t>::max()) {
      construct({data, draft_.lengthSlot("size", 0)});
      return;
    }
    data.minimumElements = extent;
    data.isNonNull = true;
    add({.pattern = spelling_ + "($0, " + std::to_string(extent) + ")", .parameters = {data}});
  }

  bool hasDefaultDeleter() {
    const std::vector<Slot> arguments = types_.typeArguments(type_, 2);
    return arguments.size() == 2 && types_.facts(arguments[1].type).standardName == "default_delete";
  }

  void addOwners(const std::string &family, const Slot &element) {
    const auto own = [&](TypeId made, const Callable &constructor) {
      const std::string name = ast::typeName(types_[made].declarator);
      const std::string arguments = "(" + constructor.pattern + ")";
      Callable maker{.pattern = (family == "shared_ptr" ? "std::make_shared<" : "std::make_unique<") + name +
                                ">" + arguments,
                     .parameters = constructor.parameters,
                     .declaredIn = constructor.declaredIn,
                     .isExternal = constructor.isExternal,
                     .helpers = constructor.helpers};
      if (family == "unique_ptr" && draft_.subject.cxxYear() < 2014)
        maker.pattern = spelling_ + "(new " + name + arguments + ")";
      add(std::move(maker));
    };

    const Type &pointee = types_[element.type];
    if (pointee.kind == TypeKind::Array || pointee.kind == TypeKind::Void || pointee.size == 0)
      return;
    if (pointee.kind != TypeKind::Object || pointee.definedIn.empty() ||
        draft_.subject.isSimpleAggregate(element.type)) {
      const std::vector<Slot> value{draft_.inputSlot(element)};
      own(element.type, {.pattern = draft_.placeholders(value), .parameters = value});
    }
    std::vector<TypeId> classes = draft_.subject.concreteDescendants(element.type);
    classes.insert(classes.begin(), element.type);
    for (const TypeId made : classes)
      for (const Callable &constructor : draft_.subject.constructors(made))
        own(made, constructor);
    if (const std::optional<Callable> fake = addSubclass(draft_, element.type))
      own(fake->result.type, *fake);
  }

  void addStream(const std::string &family) {
    const std::string &key = types_[type_].key;
    if (types_[type_].size == 0 || key.find('<') != std::string::npos || family.ends_with("fstream"))
      return;
    const std::string prefix = key.starts_with("std::w") ? "std::w" : "std::";
    const bool reads = !family.starts_with("basic_o");
    const bool writes = !family.starts_with("basic_is");
    const char *direction = reads && writes ? "" : reads ? "i" : "o";

    draft_.subject.compiler().parse("#include <sstream>\n");
    const TypeId stream = types_.named(prefix + direction + "stringstream $");
    if (!isSet(stream) || types_[stream].size == 0)
      return;
    if (reads)
      MakerWriter(draft_, stream).constructFrom(prefix + "string $", "input");
    else
      MakerWriter(draft_, stream).construct({});
  }

  Draft &draft_;
  ast::TypeTable &types_;
  TypeId type_;
  std::string spelling_;
};

} // namespace

void addMakers(Draft &draft, TypeId type) {
  const ast::TypeFacts &facts = draft.types.facts(type);
  if (facts.isNameable && facts.isDestructible && !facts.isAbstract && draft.types[type].size != 0)
    MakerWriter(draft, type).addAll();
}

void addBuilder(Draft &draft, TypeId id) {
  Type &type = draft.types[id];
  const Slot element = draft.types.slot(type.element);
  Callable builder{.kind = CallableKind::Internal, .name = "build", .result = draft.types.slot(id)};
  if (type.kind == TypeKind::Text) {
    builder.parameters = {draft.pointerSlot(element, true, "data"), draft.lengthSlot("size", 0)};
    builder.pattern = "::new (__result, __allele_place()) __Result($0, $1)";
  } else {
    builder.parameters = {draft.pointerSlot(draft.pointerSlot(element, false), false, "items"),
                          draft.lengthSlot("count", 0)};
    // A test's `Type{a, b}` copies, and may go on to use `a`.
    const std::string item = draft.types[type.element].isCopyable ? "*$0[__at]" : "@std::move(*$0[__at])";
    const bool isKeyed = mentions(draft.types.facts(id).standardName, {"set", "map"});
    builder.pattern = "__Result *__built = ::new (__result, __allele_place()) __Result(); "
                      "for (@size_t __at = 0; __at != $1; ++__at) __built->" +
                      std::string(isKeyed ? "insert(" : "push_back(") + item + ")";
  }
  type.builder = draft.addFor(id, std::move(builder));
}

void addDestructor(Draft &draft, TypeId id) {
  Type &type = draft.types[id];
  if (draft.types.facts(id).needsDestructor && !isSet(type.destructor))
    type.destructor = draft.addFor(id, {.kind = CallableKind::Internal,
                                        .name = "destroy",
                                        .pattern = "$0.~__Parameter0()",
                                        .parameters = {draft.referenceSlot(id, false)},
                                        .result = draft.voidSlot()});
}

void addDeleter(Draft &draft, TypeId id) {
  const Type &type = draft.types[id];
  const ast::TypeFacts &facts = draft.types.facts(id);
  const bool isSubjectsClass = !type.definedIn.empty() && type.kind != TypeKind::Enum;
  if (draft.isCxx() && facts.isNameable && facts.isDestructible && (isSubjectsClass || facts.needsDestructor))
    draft.addFor(id, {.kind = CallableKind::Deleter,
                      .name = "delete",
                      .pattern = "delete $0",
                      .parameters = {draft.pointerSlot(draft.types.slot(id), false)},
                      .result = draft.voidSlot()});
}

} // namespace allele::thunks

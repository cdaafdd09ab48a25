// Builds small programs and tests by hand.
#pragma once

#include "runtime/model/Spelling.h"
#include "runtime/sequence/Suite.h"
#include "runtime/sequence/Values.h"

#include <algorithm>
#include <string>
#include <vector>

namespace allele {

using model::CallableId;
using model::CallableKind;
using model::TypeId;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::ValueKind;

constexpr NodeId kUnset = model::kNo<NodeId>;

struct Parameter {
  std::string name;
  TypeId type;
  model::Reference reference = model::Reference::None;
  bool isConst = false;
};

/// A program of one unit, and the test that is being put together for it.
class Sketch {
public:
  explicit Sketch(model::Unit unit) { program.units.add(std::move(unit)); }

  TypeId add(model::Type type) {
    type.key = type.declarator;
    const auto known = std::ranges::find(program.types, type.key, &model::Type::key);
    if (known != program.types.end())
      return static_cast<TypeId>(known - program.types.begin());
    model::LinkedType linked;
    static_cast<model::Type &>(linked) = std::move(type);
    return program.types.add(linked);
  }

  TypeId scalar(TypeKind kind, const std::string &name, std::uint32_t size) {
    return add({.kind = kind,
                .declarator = name + " $",
                .size = size,
                .alignment = std::max(size, 1U),
                .isSigned = kind != TypeKind::Void && kind != TypeKind::Bool && !name.starts_with("unsigned"),
                .isCharacter = name == "char" || name == "wchar_t"});
  }

  TypeId pointer(TypeId element, bool isConst = false) {
    return add(
        {.kind = TypeKind::Pointer,
         .declarator = (isConst ? "const " : "") + model::declare(program.types[element].declarator, "*$"),
         .size = 8,
         .alignment = 8,
         .element = element,
         .isElementConst = isConst});
  }

  TypeId array(TypeId element, std::uint64_t count) {
    const model::Type type = program.types[element];
    return add({.kind = TypeKind::Array,
                .declarator =
                    model::declare(type.declarator, "$[" + (count != 0 ? std::to_string(count) : "") + "]"),
                .size = count * type.size,
                .alignment = type.alignment,
                .element = element,
                .count = count});
  }

  TypeId record(const std::string &name, std::uint64_t size, std::vector<model::Field> fields) {
    return add({.kind = TypeKind::Struct,
                .declarator = "struct " + name + " $",
                .name = name,
                .size = size,
                .alignment = 8,
                .fields = std::move(fields)});
  }

  TypeId object(const std::string &name) {
    return add(
        {.kind = TypeKind::Object, .declarator = name + " $", .name = name, .size = 8, .destructor = {}});
  }

  model::Slot slot(const Parameter &parameter) const {
    return {.name = parameter.name,
            .type = parameter.type,
            .reference = parameter.reference,
            .isConst = parameter.isConst,
            .declarator = program.types[parameter.type].declarator};
  }

  /// An empty pattern stands for an ordinary call.
  CallableId function(const std::string &name, TypeId result, const std::vector<Parameter> &parameters,
                      CallableKind kind = CallableKind::Function, const std::string &pattern = "") {
    const model::Unit &unit = program.units.rows.front();
    model::LinkedCallable callable;
    std::string arguments;
    for (const Parameter &parameter : parameters) {
      arguments += (arguments.empty() ? "$" : ", $") + std::to_string(callable.parameters.size());
      callable.parameters.push_back(slot(parameter));
    }
    callable.kind = kind;
    callable.key = callable.name = callable.symbol = name;
    callable.pattern = !pattern.empty()                    ? pattern
                       : kind == CallableKind::Constructor ? arguments
                                                           : name + "(" + arguments + ")";
    callable.result = slot({"", result});
    callable.file = unit.source;
    callable.unit = {};
    callable.access = model::Access::Header;
    callable.header = unit.headers.empty() ? "" : unit.headers.front().path;
    return program.callables.add(callable);
  }

  NodeId node(NodeKind kind, TypeId type, const std::vector<NodeId> &operands = {}) {
    return observed.test.add({.type = type, .kind = kind}, operands);
  }

  NodeId number(TypeId type, sequence::Integer value, bool isLength = false) {
    return observed.test.add(
        {.bits = sequence::fromInteger(program.types[type], value), .type = type, .isLength = isLength});
  }

  NodeId buffer(TypeId type, std::string_view bytes, bool isTerminated = false) {
    const NodeId id =
        observed.test.add({.type = type, .kind = NodeKind::Buffer, .isTerminated = isTerminated});
    observed.test.setBytes(id, bytes);
    return id;
  }

  NodeId text(std::string_view bytes) { return buffer(character, bytes, true); }

  /// Operands must be made in the order in which they are evaluated.
  NodeId call(CallableId callable, const std::vector<NodeId> &operands = {}) {
    const TypeId type = sequence::referentOf(program, program.callables[callable].result).type;
    const NodeId id =
        observed.test.add({.type = type, .callable = callable, .kind = NodeKind::Call}, operands);
    observed.test.steps.push_back(id);
    observed.calls.push_back({.call = id});
    return observed.focus = id;
  }

  /// After the latest call, and about its result unless it names a subject.
  void see(sequence::Observation observation) {
    if (!model::isSet(observation.subject))
      observation.subject = observed.calls.back().call;
    observed.calls.back().observations.push_back(std::move(observation));
  }

  sequence::ObservedTest take() { return std::exchange(observed, {}); }

  model::Program program;
  sequence::ObservedTest observed;
  const TypeId nothing = scalar(TypeKind::Void, "void", 0);
  const TypeId character = scalar(TypeKind::Integer, "char", 1);
  const TypeId byte = scalar(TypeKind::Integer, "unsigned char", 1);
  const TypeId integer = scalar(TypeKind::Integer, "int", 4);
  const TypeId size = scalar(TypeKind::Integer, "unsigned long", 8);
  const TypeId real = scalar(TypeKind::Floating, "double", 8);
  const TypeId string = pointer(character, true);
};

} // namespace allele

#include "runtime/contracts/Rule.h"

#include "runtime/contracts/Names.h"
#include "runtime/sequence/Values.h"

#include <algorithm>
#include <set>

namespace allele::contracts {
namespace {

using model::CallableId;
using model::CallableKind;
using model::TypeId;
using model::TypeKind;

constexpr std::size_t kFarthestLength = 3;

bool soundsLikeCount(std::string_view name) {
  return hasWordEndingIn(name, {"count", "cnt"}) ||
         hasWord(name, {"n", "num", "nitems", "nmemb", "nelem", "argc"});
}

bool soundsLikeLength(std::string_view name) {
  return soundsLikeCount(name) || hasWordEndingIn(name, {"len", "length", "size", "sz", "bytes"}) ||
         hasWord(name, {"capacity", "cap", "avail", "max"});
}

/// As `src` and `inputSize` do, or `dictStart` and `dictSize`.
bool belongTogether(std::string_view array, std::string_view length) {
  const auto bothHave = [&](Words words) { return hasWord(array, words) && hasWord(length, words); };
  return bothHave({"src", "source", "in", "input"}) ||
         bothHave({"dst", "dest", "destination", "out", "output"}) || commonPrefix(array, length) >= 3;
}

/// A parameter or a field.
struct Operand {
  std::string_view name;
  TypeId type;
};

class Inference {
public:
  explicit Inference(const model::Program &program) : program_(program) {}

  std::vector<Rule> run() {
    for (const CallableId id : program_.callables.ids())
      if (isSubjects(program_.callables[id].kind) && program_.callables[id].access != model::Access::None)
        findLifeCycle(id);
    for (const CallableId id : program_.callables.ids())
      if (program_.callables[id].access != model::Access::None)
        inferCallable(id);
    for (const TypeId id : program_.types.ids())
      if (program_.types[id].kind == TypeKind::Struct)
        inferStruct(id);
    return std::move(rules_);
  }

private:
  void add(RuleKind kind, Origin origin, std::size_t operand, std::int64_t value = 0) {
    Rule rule = owner_;
    rule.kind = kind;
    rule.origin = origin;
    rule.operand = operand;
    rule.value = value;
    rules_.push_back(rule);
  }

  const model::Type &typeOf(TypeId id) const { return program_.types[id]; }

  bool pointsAtStruct(TypeId id) const {
    return typeOf(id).kind == TypeKind::Pointer && !typeOf(id).isElementConst &&
           typeOf(typeOf(id).element).kind == TypeKind::Struct;
  }

  /// Finds the structs that come from a factory, and the calls that initialise those that do not.
  void findLifeCycle(CallableId id) {
    const model::Callable &callable = program_.callables[id];
    const auto takes = [&](TypeId pointee) {
      return std::ranges::any_of(callable.parameters, [&](const model::Slot &parameter) {
        return sequence::referentOf(program_, parameter).type == pointee;
      });
    };
    const auto markHandle = [&](TypeId pointer) {
      const TypeId pointee = typeOf(pointer).element;
      if (!takes(pointee) && handles_.insert(pointee).second)
        rules_.push_back({.kind = RuleKind::Handle, .origin = Origin::Declaration, .type = pointee});
    };
    const bool isFactory =
        hasWord(callable.name, {"create", "new", "open", "alloc", "make", "init", "parse", "load"}) ||
        hasWordEndingIn(callable.name, {"open", "alloc"});
    if (isFactory && pointsAtStruct(callable.result.type))
      markHandle(callable.result.type);
    for (const model::Slot &parameter : callable.parameters)
      if (isFactory && typeOf(parameter.type).kind == TypeKind::Pointer &&
          pointsAtStruct(typeOf(parameter.type).element))
        markHandle(typeOf(parameter.type).element);

    if (!callable.parameters.empty() && pointsAtStruct(callable.parameters[0].type) &&
        (hasWordEndingIn(callable.name, {"init"}) ||
         hasWord(callable.name, {"initialize", "initialise", "setup"})))
      rules_.push_back({.kind = RuleKind::Initializes, .origin = Origin::Name, .callable = id});
  }

  void inferCallable(CallableId id) {
    const model::Callable &callable = program_.callables[id];
    owner_ = {.callable = id};
    std::vector<Operand> operands;
    std::set<std::size_t> paired;
    for (std::size_t index = 0; index < callable.parameters.size(); ++index) {
      const model::Slot &parameter = callable.parameters[index];
      operands.push_back({parameter.name, parameter.type});
      inferParameter(callable, index);
      if (parameter.lengthOf) {
        add(RuleKind::CountedBy, Origin::Declaration, *parameter.lengthOf, static_cast<std::int64_t>(index));
        paired.insert({index, *parameter.lengthOf});
      } else if (parameter.minimumElements != 0) {
        paired.insert(index);
      }
    }
    if (callable.kind == CallableKind::Main && operands.size() >= 2) {
      add(RuleKind::CountedBy, Origin::Declaration, 1, 0);
      add(RuleKind::AtLeast, Origin::Declaration, 0, 1);
      add(RuleKind::MinElements, Origin::Declaration, 1, 2);
      for (std::size_t index = 1; index < operands.size(); ++index) {
        add(RuleKind::NullTerminated, Origin::Declaration, index);
        add(RuleKind::NonNull, Origin::Declaration, index);
      }
    } else if (callable.kind != CallableKind::FieldSetter) {
      pairUp(operands, paired);
    }
  }

  void inferParameter(const model::Callable &callable, std::size_t index) {
    const model::Slot &parameter = callable.parameters[index];
    const model::Type &type = typeOf(parameter.type);
    const bool isOurs = !isSubjects(callable.kind) && callable.kind != CallableKind::FieldSetter;
    if (parameter.isNonNull || (isOurs && type.kind == TypeKind::Pointer))
      add(RuleKind::NonNull, Origin::Declaration, index);
    if (parameter.minimumElements != 0)
      add(RuleKind::MinElements, Origin::Declaration, index,
          static_cast<std::int64_t>(parameter.minimumElements));
    if (isOurs && parameter.lengthOf)
      add(RuleKind::AtLeast, Origin::Declaration, index, 0);

    if (callable.kind == CallableKind::Environment) {
      if (index == 0 && (callable.name == "allele_write_file" || callable.name == "allele_open_descriptor"))
        add(RuleKind::Path, Origin::Declaration, index);
      if (callable.name == "allele_fail_allocation") {
        constexpr std::int64_t kLatestFailure = 64;
        add(RuleKind::AtLeast, Origin::Declaration, index, 1);
        add(RuleKind::AtMost, Origin::Declaration, index, kLatestFailure);
      }
    } else if (type.kind == TypeKind::Integer && hasWord(parameter.name, {"fd", "fildes"})) {
      add(RuleKind::Descriptor, Origin::Name, index);
    }
  }

  void inferStruct(TypeId id) {
    owner_ = {.type = id};
    const std::vector<model::Field> &fields = typeOf(id).fields;
    std::vector<Operand> operands;
    for (std::size_t index = 0; index < fields.size(); ++index) {
      const model::Field &field = fields[index];
      operands.push_back({field.name, field.type});
      if (field.bitWidth != 0 && field.bitWidth < 64) {
        const bool isSigned = typeOf(field.type).isSigned;
        const std::int64_t highest = static_cast<std::int64_t>((1ULL << (field.bitWidth - isSigned)) - 1);
        add(RuleKind::AtLeast, Origin::Declaration, index, isSigned ? -highest - 1 : 0);
        add(RuleKind::AtMost, Origin::Declaration, index, highest);
      }
    }
    pairUp(operands, {});
  }

  bool isInteger(TypeId id) const { return typeOf(id).kind == TypeKind::Integer && !typeOf(id).isCharacter; }

  bool isLength(const Operand &operand) const {
    const model::Type &type = typeOf(operand.type);
    if (type.kind == TypeKind::Pointer)
      return isInteger(type.element) && typeOf(type.element).size > 1 &&
             hasWordEndingIn(operand.name, {"len", "length", "size"});
    const bool isUnnamedSize = operand.name.empty() && type.size == sizeof(std::size_t) && !type.isSigned;
    return isInteger(operand.type) && (isUnnamedSize || soundsLikeLength(operand.name));
  }

  bool mayBeCountedBy(const Operand &array, const Operand &length) const {
    const model::Type &type = typeOf(array.type);
    if (type.kind == TypeKind::Array)
      return type.count == 0 && isLength(length);
    if (type.kind != TypeKind::Pointer || isLength(array) || !isLength(length))
      return false;
    const TypeKind element = typeOf(type.element).kind;
    // A struct beside a size is more often a container than an array.
    if (element == TypeKind::Struct)
      return !handles_.contains(type.element) && soundsLikeCount(length.name) && array.name.ends_with('s');
    if (element == TypeKind::Pointer)
      return soundsLikeCount(length.name);
    return element == TypeKind::Void || model::isScalar(element) || element == TypeKind::Array;
  }

  void pairUp(const std::vector<Operand> &operands, std::set<std::size_t> paired) {
    const auto pair = [&](std::size_t array, std::size_t length) {
      if (length >= operands.size() || paired.contains(array) || paired.contains(length) ||
          !mayBeCountedBy(operands[array], operands[length]))
        return;
      // As in fread, the product of a size and a count is what must fit.
      if (length == array + 1 && length + 1 < operands.size() && hasWord(operands[length].name, {"size"}) &&
          isInteger(operands[length + 1].type) && soundsLikeCount(operands[length + 1].name)) {
        add(RuleKind::AtMost, Origin::Name, length, 1);
        paired.insert(length++);
      }
      add(RuleKind::CountedBy, Origin::Name, array, static_cast<std::int64_t>(length));
      paired.insert({array, length});
    };
    for (const bool isAdjacent : {true, false})
      for (std::size_t end = 0; end < operands.size(); ++end)
        for (std::size_t begin = 0; begin < operands.size(); ++begin)
          if (begin != end && !paired.contains(begin) && !paired.contains(end) &&
              isRange(operands[begin], operands[end]) &&
              (isAdjacent ? begin + 1 == end : hasWord(operands[begin].name, {"start", "begin"}))) {
            add(RuleKind::EndOf, Origin::Name, end, static_cast<std::int64_t>(begin));
            paired.insert({begin, end});
          }
    for (std::size_t apart = 1; apart <= kFarthestLength; ++apart)
      for (std::size_t index = 0; index + apart < operands.size(); ++index)
        if (belongTogether(operands[index].name, operands[index + apart].name))
          pair(index, index + apart);
    // Two arrays, and then the length of each.
    for (std::size_t index = 0; index + 3 < operands.size(); ++index)
      if (mayBeCountedBy(operands[index], operands[index + 2]) &&
          mayBeCountedBy(operands[index + 1], operands[index + 3]) &&
          !soundsLikeCount(operands[index + 3].name)) {
        pair(index, index + 2);
        pair(index + 1, index + 3);
      }
    for (std::size_t index = 0; index < operands.size(); ++index)
      pair(index, index + 1);
    for (std::size_t index = 1; index < operands.size(); ++index)
      pair(index, index - 1);
  }

  bool isRange(const Operand &begin, const Operand &end) const {
    const auto pointeeOf = [&](TypeId id) {
      return model::isSet(id) && typeOf(id).kind == TypeKind::Pointer ? typeOf(id).element
                                                                      : model::kNo<TypeId>;
    };
    const TypeId element = pointeeOf(end.type);
    return model::isSet(element) && model::isScalar(typeOf(element).kind) &&
           (pointeeOf(begin.type) == element || pointeeOf(pointeeOf(begin.type)) == element) &&
           hasWord(end.name, {"end", "last", "limit", "lim"});
  }

  const model::Program &program_;
  std::vector<Rule> rules_;
  std::set<TypeId> handles_;
  Rule owner_;
};

} // namespace

std::vector<Rule> inferRules(const model::Program &program) {
  return Inference(program).run();
}

} // namespace allele::contracts

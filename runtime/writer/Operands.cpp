#include "runtime/writer/Operands.h"

#include "runtime/writer/SourceText.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::Reference;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using Form = Value::Form;

std::string declaratorOf(const Scope &scope, const Use &use) {
  const model::Slot *slot = use.slot();
  const bool isAsWritten = slot != nullptr && !slot->isArray && !slot->declarator.empty();
  return isAsWritten ? slot->declarator : scope.program.types[use.type].declarator;
}

template <class Predicate>
bool hasRival(const Scope &scope, const Use &use, Predicate predicate) {
  return use.callable != nullptr &&
         std::ranges::any_of(scope.vocabulary.rivalsOf(*use.callable, use.index), predicate);
}

/// `sizeof` for the length of the array that the previous argument names, or that the next one does.
std::string lengthExpression(const Scope &scope, const Use &use) {
  const std::span<const NodeId> siblings = scope.test.operands(use.user);
  if (use.callable == nullptr || use.isExact() || !scope.test[use.operand].isLength || use.index == 0)
    return "";
  const NodeId array = siblings[use.index - 1];
  const bool isItsLength = scope.test[array].kind == NodeKind::Buffer &&
                           scope.test[use.operand].bits == scope.test.bytes(array).size();
  return isItsLength ? scope.values[array].length : "";
}

/// A bit-field keeps only its low bits.
sequence::Bits storedBits(const Scope &scope, const Use &use) {
  const sequence::Bits bits = scope.test[use.operand].bits;
  if (scope.test[use.user].kind != NodeKind::Aggregate ||
      scope.typeOf(use.user).fields[use.index].bitWidth == 0)
    return bits;
  const model::Type &type = scope.typeOf(use.operand);
  const std::size_t unused = 8 * sizeof bits - scope.typeOf(use.user).fields[use.index].bitWidth;
  const sequence::Bits high = bits << unused;
  return sequence::fromInteger(type, type.isSigned ? static_cast<sequence::Integer>(high) >> unused
                                                   : static_cast<sequence::Integer>(high >> unused));
}

std::string pointerFor(Scope &scope, const Use &use) {
  const std::string declarator = declaratorOf(scope, use);
  const Literals &literals = scope.literals;
  if (scope.test[use.operand].kind == NodeKind::Null)
    return use.isExact() ? literals.cast(declarator, literals.null()) : literals.null();

  const Value &value = scope.values[use.operand];
  const model::Type &target = scope.program.types[use.type];
  std::string address = scope.addressOf(use.operand);
  const bool isSame = value.type == target.element;
  const bool isToVoid = scope.program.types[target.element].kind == TypeKind::Void;
  const bool isFromVoid = scope.program.types[value.type].kind == TypeKind::Void;
  const bool isUpcast = scope.program.baseOffset(value.type, target.element).has_value();
  if (value.isConst && !target.isElementConst)
    return literals.cast(declarator, address, isSame && value.form != Form::Array ? "const_cast" : "");
  const bool isBytes = isFromVoid && (value.form == Form::Array || scope.usage.isInline(use.operand));
  const bool isImplicit = isUpcast || isToVoid || (isFromVoid && !isBytes && scope.isC());
  if (!isImplicit)
    return literals.cast(declarator, address, isFromVoid && !isBytes ? "static_cast" : "reinterpret_cast");

  const auto prefersMutable = [&](const model::Slot *rival) {
    const model::Type &type = scope.program.types[rival->type];
    return type.kind == TypeKind::Pointer && !type.isElementConst;
  };
  const bool addsConst = target.isElementConst && !value.isConst;
  if (use.isExact() && !scope.isC() &&
      (!isSame || isBytes || (addsConst && hasRival(scope, use, prefersMutable))))
    return literals.cast(declarator, address);
  return address;
}

/// A reference to a pointer needs a variable to bind.
std::string pointerArgument(Scope &scope, const Use &use) {
  std::string pointer = pointerFor(scope, use);
  const model::Slot *slot = use.slot();
  if (slot == nullptr || slot->reference != Reference::Lvalue || slot->isConst)
    return pointer;
  std::string name = scope.claim({"pointer"});
  scope.add(scope.literals.declare(declaratorOf(scope, use), name) + " = " + pointer);
  return name;
}

/// The casts without which overload resolution, or name lookup in a derived class, could go another way.
std::optional<std::string> converted(Scope &scope, const Use &use, const std::string &object) {
  const Value &value = scope.values[use.operand];
  const std::string declarator = declaratorOf(scope, use);
  const bool wantsMutable = use.passing == Passing::Reference || use.passing == Passing::RvalueReference;
  const std::string reference = withIndirection(wantsMutable ? declarator : withConst(declarator), "&");
  if (value.isConst && wantsMutable && !scope.isC())
    return scope.literals.cast(reference, object, value.type == use.type ? "const_cast" : "");
  if (scope.isC() || use.callable == nullptr || value.isTemporary)
    return std::nullopt;

  if (value.type != use.type && scope.program.baseOffset(value.type, use.type) &&
      (use.isReceiver() ? scope.vocabulary.isHiddenIn(*use.callable, value.type) : use.isExact()))
    return scope.literals.cast(reference, object);

  const auto prefersMutable = [](const model::Slot *rival) {
    return rival->reference == Reference::Lvalue && !rival->isConst;
  };
  // A method's pattern sees to its receiver.
  if (use.passing != Passing::ConstReference || value.isConst || use.isReceiver() ||
      !model::isSubjects(use.callable->kind) || !hasRival(scope, use, prefersMutable))
    return std::nullopt;
  if (!scope.style.hasAsConst)
    return scope.literals.cast(reference, object);
  scope.includes.insert("<utility>");
  return "std::as_const(" + object + ")";
}

} // namespace

model::Argument argumentFor(Scope &scope, const Use &use) {
  const sequence::Node &node = scope.test[use.operand];
  const Fit fit = use.isExact() ? Fit::Exact : Fit::Converted;
  if (use.passing == Passing::Address)
    return {pointerArgument(scope, use)};
  if (node.kind == NodeKind::Null) // only a reproducer dereferences one
    return {scope.literals.cast(withIndirection(declaratorOf(scope, use), "*"), scope.literals.null()), true};
  if (scope.usage.isInline(use.operand) && node.kind == NodeKind::Scalar) {
    const std::string length = lengthExpression(scope, use);
    return {length.empty() ? scope.literals.scalar(scope.typeOf(use.operand), storedBits(scope, use), fit)
                           : length};
  }
  if (scope.usage.isInline(use.operand) && node.kind == NodeKind::Container) {
    // A pattern of the plugin's may deduce its argument's type.
    const bool isDeduced = use.callable != nullptr && use.callable->kind == model::CallableKind::Maker &&
                           !isStandard(scope.program.types[use.callable->result.type], {"pair", "optional"});
    const std::string_view bytes = scope.test.bytes(scope.test.operands(use.operand)[0]);
    return {textExpression(scope, node.type, bytes, isDeduced ? Fit::Exact : fit)};
  }

  scope.guard(use.operand);
  const Value &value = scope.values[use.operand];
  const model::Type &target = scope.program.types[use.type];
  model::Argument argument{value.text};
  if (value.form == Form::Pointer)
    argument = {asOperand(value.text), true};
  else if (value.form == Form::Array && (target.kind != TypeKind::Array || use.type == value.type))
    argument.text += "[0]";

  const std::string object = (argument.needsDereference ? "*" : "") + argument.text;
  const std::optional<std::string> cast = converted(scope, use, object);
  const bool moves =
      use.passing == Passing::RvalueReference || (use.passing == Passing::Copy && !target.isCopyable);
  if (moves && !value.isTemporary) {
    scope.includes.insert("<utility>");
    return {"std::move(" + cast.value_or(object) + ")"};
  }
  return cast ? model::Argument{*cast} : argument;
}

std::string expressionFor(Scope &scope, const Use &use) {
  const model::Argument argument = argumentFor(scope, use);
  return (argument.needsDereference ? "*" : "") + argument.text;
}

std::string textExpression(const Scope &scope, model::TypeId type, std::string_view bytes, Fit fit) {
  const model::Type &text = scope.program.types[type];
  const model::Type &element = scope.program.types[text.element];
  const std::string name = scope.literals.declare(text.declarator, "");
  const auto construct = [&](const std::string &arguments) { return name + "(" + arguments + ")"; };
  const auto spell = [&](std::string_view part, bool isExact) {
    const std::size_t count = part.size() / sequence::strideOf(element);
    std::string literal = Literals::string(element, part);
    for (std::size_t index = 0; index < count; ++index)
      if (elementAt(part, element, index) == 0)
        return construct(literal.append(", ").append(std::to_string(count)));
    return isExact ? construct(literal) : literal;
  };
  if (!element.isCharacter)
    return name + scope.literals.list(element, bytes);

  const std::vector<Piece> pieces = piecesOf(bytes);
  if (!isByte(element) || isStringView(text) || std::ranges::none_of(pieces, &Piece::isRun))
    return spell(bytes, fit == Fit::Exact);
  std::vector<std::string> terms;
  for (const Piece &piece : pieces) {
    const std::string character =
        scope.literals.scalar(element, elementAt(piece.bytes, element, 0), Fit::Exact);
    terms.push_back(piece.isRun ? construct(std::to_string(piece.bytes.size()) + ", " + character)
                                : spell(piece.bytes, false));
  }
  return join(terms, " + ");
}

std::string declaratorFor(const Scope &scope, NodeId id) {
  const model::TypeId type = scope.test[id].type;
  if (scope.typeOf(id).kind == TypeKind::Void)
    return "unsigned char $";
  for (const Use &use : scope.usage.usesOf(id)) {
    const model::Slot *slot = use.slot();
    if (slot == nullptr)
      continue;
    const bool isPointee = use.passing == Passing::Address && scope.program.types[use.type].element == type;
    const std::string &declarator = isPointee ? slot->pointeeDeclarator : slot->declarator;
    // The bounds of an array as written may name other parameters.
    if ((isPointee || use.type == type) && !declarator.empty() && declarator.find('[') == std::string::npos)
      return declarator;
  }
  return scope.typeOf(id).declarator;
}

} // namespace allele::writer

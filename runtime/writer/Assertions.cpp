#include "runtime/writer/Assertions.h"

#include "runtime/writer/Operands.h"
#include "runtime/writer/SourceText.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace allele::writer {
namespace {

using model::Type;
using model::TypeId;
using model::TypeKind;
using sequence::Bits;
using sequence::Observation;
using sequence::ValueKind;
using Form = Value::Form;

/// Past this many, elements are compared as one array, or not at all if they are not integers.
constexpr std::size_t kMostSingleElements = 4;
constexpr std::size_t kMostInexactElements = 16;

/// An expression for what an observation is about.
struct Place {
  std::string text;
  TypeId type = model::kNo<TypeId>;
  bool isPointer = false; // `text` points at an object of `type`, or is an array of them
  bool isPacked = false;  // no reference may bind to it
  bool isLoaded = false;  // from memory that the subject wrote
};

/// Takes the first member or index off `path`.
void step(const Scope &scope, Place &place, std::string_view &path) {
  const std::string_view part = path.substr(0, path.find_first_of(".[", 1));
  path.remove_prefix(part.size());
  const Type &owner = scope.program.types[place.type];
  place.text = asOperand(place.text);
  if (part.starts_with('[')) {
    place.text += part;
    place.type = place.isPointer ? place.type : owner.element;
  } else {
    place.text += (place.isPointer ? "->" : ".") + std::string(part.substr(1));
    const auto field = std::ranges::find(owner.fields, part.substr(1), &model::Field::name);
    if (field == owner.fields.end())
      throw std::logic_error("an observation names no field of " + owner.key + ": " + std::string(part));
    const std::uint32_t alignment = scope.program.types[field->type].alignment;
    place.isPacked |= field->bitWidth == 0 && owner.alignment < alignment;
    place.type = field->type;
  }
  place.isPointer = false;
  place.isLoaded = true;
}

bool isAboutPointer(const Observation &observation) {
  return observation.kind != ValueKind::Scalar && observation.kind != ValueKind::Text;
}

/// Whether it is about the pointer that a call gave, as opposed to what that points at.
bool isOwnPointer(const Scope &scope, const Observation &observation) {
  const Value &value = scope.values[observation.subject];
  const TypeKind kind = scope.program.types[value.type].kind;
  const bool isOfPointee = (kind == TypeKind::Pointer && observation.type == value.type) ||
                           (kind == TypeKind::Array && observation.kind == ValueKind::String) ||
                           observation.kind == ValueKind::Elements;
  return value.form == Form::Pointer && observation.path.empty() && isAboutPointer(observation) &&
         !isOfPointee;
}

Place placeOf(Scope &scope, const Observation &observation) {
  const Value &value = scope.values[observation.subject];
  Place place{
      .text = value.text, .type = value.type, .isPointer = !value.isObject(), .isLoaded = !value.isTemporary};
  std::string_view path = observation.path;
  if (value.form == Form::Single && path.starts_with("[0]"))
    path.remove_prefix(3);
  if (!isOwnPointer(scope, observation)) {
    scope.guard(observation.subject);
    const TypeKind kind = scope.program.types[value.type].kind;
    if (value.form == Form::Pointer && (kind == TypeKind::Pointer || kind == TypeKind::Array)) {
      place.text = "*" + asOperand(place.text);
      place.isPointer = false;
    }
  }
  while (!path.empty())
    step(scope, place, path);

  const Type &type = scope.program.types[place.type];
  if (!isAboutPointer(observation)) {
    if (place.isPointer)
      place.text = value.form == Form::Array ? place.text + "[0]" : "*" + asOperand(place.text);
    return place;
  }
  if (!place.isPointer && (type.kind == TypeKind::Pointer || type.kind == TypeKind::Array)) {
    place.type = type.element;
    if (place.isPacked && type.kind == TypeKind::Pointer)
      place.text = scope.literals.cast(type.declarator, place.text);
  } else if (!place.isPointer) {
    place.text = "&" + place.text;
  }
  place.isPointer = true;
  return place;
}

void assertFloating(Scope &scope, const std::string &actual, const Type &type, Bits bits) {
  const long double value = sequence::toReal(type, bits);
  if (std::isnan(value))
    return scope.addAssertion("EXPECT_TRUE",
                              {scope.literals.libraryFunction("isnan", "<cmath>") + "(" + actual + ")"});
  // Within a few units in the last place of zero or infinity lie values that mean something else.
  const bool isNormal = type.size == sizeof(float) ? std::isnormal(static_cast<float>(value))
                                                   : std::isnormal(static_cast<double>(value));
  const char *approximate = type.size == sizeof(float) ? "EXPECT_FLOAT_EQ" : "EXPECT_DOUBLE_EQ";
  scope.addAssertion(isNormal && type.size <= sizeof(double) ? approximate : "EXPECT_EQ",
                     {actual, scope.literals.scalar(type, bits, Fit::Compared)});
  if (value == 0 && std::signbit(value))
    scope.addAssertion("EXPECT_TRUE",
                       {scope.literals.libraryFunction("signbit", "<cmath>") + "(" + actual + ")"});
}

void assertScalar(Scope &scope, const Place &place, const Type &type, Bits bits) {
  const std::string actual = place.isPacked ? scope.literals.cast(type.declarator, place.text) : place.text;
  if (type.kind == TypeKind::Bool && bits > 1) // another member of a union is alive
    return;
  if (type.kind == TypeKind::Bool)
    return scope.addAssertion(bits != 0 ? "EXPECT_TRUE" : "EXPECT_FALSE", {actual});
  if (type.kind == TypeKind::Floating)
    return assertFloating(scope, actual, type, bits);
  if (type.kind == TypeKind::Enum && enumeratorOf(type, bits) == nullptr && !scope.isC()) {
    // In C++, loading a value outside the enum's range is undefined, whatever C allows.
    const Type wide{.kind = TypeKind::Integer, .declarator = "long long $", .size = 8, .isSigned = true};
    const std::string expected = scope.literals.scalar(wide, sequence::toInteger(type, bits), Fit::Compared);
    if (!place.isLoaded)
      scope.addAssertion("EXPECT_EQ", {scope.literals.cast(wide.declarator, actual), expected});
    return;
  }
  scope.addAssertion("EXPECT_EQ", {actual, scope.literals.scalar(type, bits, Fit::Compared)});
}

void assertElements(Scope &scope, const Observation &observation, Place place) {
  const bool isPlainBytes = scope.program.types[place.type].kind == TypeKind::Void;
  const Type &element = scope.program.types[isPlainBytes ? observation.type : place.type];
  const std::string declarator = element.kind == TypeKind::Void ? "unsigned char $" : element.declarator;
  const std::size_t count = observation.bytes.size() / sequence::strideOf(element);
  if (place.text.starts_with('&')) {
    place.text.erase(0, 1);
    return assertScalar(scope, place, element, elementAt(observation.bytes, element, 0));
  }
  const bool isDeclaredBytes =
      scope.values[observation.subject].form == Form::Array && observation.path.empty();
  if (isPlainBytes && (!isDeclaredBytes || !isByte(element) || element.isCharacter))
    place.text =
        scope.literals.cast(withIndirection(withConst(declarator), "*"), place.text, "reinterpret_cast");
  const std::string array = asOperand(place.text);

  const bool isIntegers =
      (element.kind == TypeKind::Integer || element.kind == TypeKind::Void) && !place.isPacked;
  if (count <= kMostSingleElements || !isIntegers) {
    for (std::size_t index = 0; index < std::min(count, kMostInexactElements); ++index) {
      place.text = array + "[" + std::to_string(index) + "]";
      place.isLoaded = true;
      assertScalar(scope, place, element, elementAt(observation.bytes, element, index));
    }
  } else if (scope.isC()) {
    const std::string expected = scope.claim({"expected"});
    scope.add(scope.literals.declare(withConst(declarator), expected + "[]") + " = " +
              scope.literals.list(element, observation.bytes));
    scope.addAssertion("EXPECT_ELEMENTS_EQ", {array, expected});
  } else if (element.declarator == "char $") {
    const std::string size = ", " + std::to_string(count) + ")";
    const std::string literal = Literals::string(observation.bytes);
    const bool hasZero = observation.bytes.find('\0') != std::string::npos;
    scope.includes.insert("<string>");
    scope.addAssertion("EXPECT_EQ",
                       {"std::string(" + array + size, hasZero ? "std::string(" + literal + size : literal});
  } else {
    const std::string vector = "std::vector<" + scope.literals.declare(declarator, "") + ">";
    scope.includes.insert("<vector>");
    scope.addAssertion("EXPECT_EQ",
                       {vector + "(" + array + ", " + array + " + " + std::to_string(count) + ")",
                        vector + scope.literals.list(element, observation.bytes)});
  }
}

void assertString(Scope &scope, const Observation &observation, const Place &place) {
  const bool isChar = scope.program.types[place.type].declarator == "char $";
  const std::string actual = isChar || scope.isC()
                                 ? place.text
                                 : scope.literals.cast("const char *$", place.text, "reinterpret_cast");
  scope.addAssertion("EXPECT_STREQ", {actual, Literals::string(observation.bytes)});
}

void assertSameAs(Scope &scope, const Observation &observation, const Place &place) {
  const Value &other = scope.values[observation.other];
  if (scope.test[observation.other].kind == sequence::NodeKind::Null)
    return scope.addAssertion("EXPECT_EQ", {place.text, scope.literals.null()});
  const bool isComparable =
      scope.program.baseOffset(place.type, other.type) || scope.program.baseOffset(other.type, place.type);
  const auto spell = [&](const std::string &pointer) {
    return isComparable ? pointer : scope.literals.cast("const void *$", pointer);
  };
  // GoogleTest would print a whole array, or read it as a string that it may not be.
  const bool isWholeArray = other.form == Form::Array && other.text == asOperand(other.text);
  scope.addAssertion("EXPECT_EQ",
                     {spell(place.text),
                      spell(isWholeArray ? "&" + other.text + "[0]" : scope.addressOf(observation.other))});
}

} // namespace

bool mentionsSubjectOnce(const Scope &scope, const Observation &observation) {
  if (!observation.path.empty() || observation.kind == ValueKind::Elements)
    return false;
  const Value &value = scope.values[observation.subject];
  if (isAboutPointer(observation) != (value.form == Form::Pointer))
    return false;
  const Type &type = scope.program.types[value.type];
  if (observation.kind == ValueKind::Scalar && type.kind == TypeKind::Enum && !value.isTemporary)
    return enumeratorOf(type, observation.bits) != nullptr;
  if (observation.kind != ValueKind::Scalar || type.kind != TypeKind::Floating)
    return true;
  const long double number = sequence::toReal(type, observation.bits);
  return number != 0 || !std::signbit(number);
}

void assertObservation(Scope &scope, const Observation &observation) {

  if (observation.kind == ValueKind::NotNull && isOwnPointer(scope, observation) &&
      !scope.values[observation.subject].isTemporary)
    return scope.guard(observation.subject);

  const Place place = placeOf(scope, observation);
  switch (observation.kind) {
  case ValueKind::Scalar: {
    const bool isPlainByte = scope.program.types[place.type].kind == TypeKind::Void;
    const Type byte;
    return assertScalar(scope, place, isPlainByte ? byte : scope.program.types[place.type], observation.bits);
  }
  case ValueKind::Null:
    return scope.addAssertion("EXPECT_EQ", {place.text, scope.literals.null()});
  case ValueKind::NotNull:
    return scope.addAssertion("EXPECT_NE", {place.text, scope.literals.null()});
  case ValueKind::String:
    return assertString(scope, observation, place);
  case ValueKind::Text:
    return scope.addAssertion(
        "EXPECT_EQ", {place.text, textExpression(scope, place.type, observation.bytes, Fit::Compared)});
  case ValueKind::Elements:
    return assertElements(scope, observation, place);
  case ValueKind::SameAs:
    return assertSameAs(scope, observation, place);
  }
}

void assertThrows(Scope &scope, const std::string &statement, const std::string &exception) {
  if (exception.empty() || exception.find("__") != std::string::npos ||
      exception != asMacroArgument(exception))
    return scope.addAssertion("EXPECT_ANY_THROW", {statement});

  static const std::map<std::string, std::string> headers = {
      {"std::bad_alloc", "<new>"},
      {"std::bad_any_cast", "<any>"},
      {"std::bad_array_new_length", "<new>"},
      {"std::bad_cast", "<typeinfo>"},
      {"std::bad_function_call", "<functional>"},
      {"std::bad_optional_access", "<optional>"},
      {"std::bad_variant_access", "<variant>"},
      {"std::bad_weak_ptr", "<memory>"},
      {"std::filesystem::filesystem_error", "<filesystem>"},
      {"std::future_error", "<future>"},
      {"std::ios_base::failure", "<ios>"},
      {"std::regex_error", "<regex>"},
      {"std::system_error", "<system_error>"}};
  if (const auto header = headers.find(exception); header != headers.end())
    scope.includes.insert(header->second);
  else if (exception.starts_with("std::"))
    scope.includes.insert("<stdexcept>");
  scope.addAssertion("EXPECT_THROW", {statement, exception});
}

} // namespace allele::writer

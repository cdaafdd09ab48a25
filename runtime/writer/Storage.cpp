#include "runtime/writer/Storage.h"

#include "runtime/writer/Operands.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::Field;
using model::isSet;
using model::Type;
using model::TypeId;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using Form = Value::Form;

std::string_view withoutTrailingZeroes(std::string_view bytes, const Type &element) {
  const std::size_t size = sequence::strideOf(element);
  return bytes.substr(0, (bytes.find_last_not_of('\0') + size) / size * size);
}

bool readsAsText(std::string_view bytes, const Type &element) {
  const auto printable = std::ranges::count_if(bytes, [](char c) { return c >= ' ' && c <= '~'; });
  return element.isCharacter ||
         (isByte(element) && bytes.size() > 1 && 3 * printable > 2 * std::ssize(bytes));
}

std::string bound(std::size_t count) {
  return "[" + std::to_string(count) + "]";
}

std::string offsetFrom(const std::string &pointer, std::size_t offset) {
  return offset == 0 ? pointer : pointer + " + " + std::to_string(offset);
}

class Storage {
public:
  explicit Storage(Scope &scope)
      : scope_(scope), test_(scope.test), types_(scope.program.types), literals_(scope.literals) {}

  void declare(NodeId id) {
    scope_.values[id].type = test_[id].type;
    if (test_[id].kind == NodeKind::End)
      return spellEnd(id);
    if (scope_.usage.isInline(id)) {
      if (test_[id].kind == NodeKind::Buffer)
        scope_.values[id] = {.text = Literals::string(scope_.typeOf(id), test_.bytes(id)),
                             .form = Form::Pointer,
                             .type = test_[id].type,
                             .isConst = true};
      return;
    }
    switch (test_[id].kind) {
    case NodeKind::Scalar:
      return declareScalar(id, test_[id].bits, Form::Object);
    case NodeKind::Buffer:
      return declareBuffer(id);
    case NodeKind::List:
      return declareList(id);
    case NodeKind::Aggregate:
      return declareStruct(id);
    case NodeKind::Container:
      return scope_.typeOf(id).kind == TypeKind::Text ? declareText(id) : declareSequence(id);
    default:
      return spellOutput(id);
    }
  }

private:
  /// An array that is copied into a shorter one loses its tail.
  std::size_t countOf(NodeId id) const {
    const std::size_t count = sequence::elementCount(scope_.program, test_, id);
    const std::size_t room =
        scope_.usage.isInline(id) ? types_[scope_.usage.usesOf(id).front().type].count : 0;
    return room != 0 ? std::min(count, room) : count;
  }

  std::string_view bytesOf(NodeId id) const {
    return test_.bytes(id).substr(0, countOf(id) * sequence::strideOf(scope_.typeOf(id)));
  }

  std::vector<Use> operandsOf(NodeId id) const {
    std::vector<Use> uses;
    const std::size_t count = test_[id].kind == NodeKind::List ? countOf(id) : test_.operands(id).size();
    for (std::size_t index = 0; index < count; ++index)
      if (isSet(test_.operands(id)[index]))
        uses.push_back(scope_.usage.useOf(id, index));
    return uses;
  }

  std::string zeroes() const { return scope_.isC() ? "{0}" : "{}"; }

  Value &name(NodeId id, const std::string &fallback, Form form) {
    return scope_.values[id] = {.text = scope_.claimFor(id, fallback), .form = form, .type = test_[id].type};
  }

  /// Whether an array of one element reads better as a plain variable.
  bool isSingle(NodeId id) const {
    const auto wantsArray = [&](const Use &use) {
      if (use.passing == Passing::Part)
        return test_[use.user].kind != NodeKind::Output;
      if (use.callable == nullptr || types_[use.type].kind == TypeKind::Array)
        return true;
      const std::span<const NodeId> siblings = test_.operands(use.user);
      return use.slot()->isArray || !model::isSubjects(use.callable->kind) ||
             (use.index + 1 < siblings.size() && test_[siblings[use.index + 1]].isLength) ||
             (use.index == 1 && test_[siblings[0]].isLength);
    };
    return countOf(id) == 1 && !test_[id].isTerminated && scope_.typeOf(id).kind != TypeKind::Void &&
           std::ranges::none_of(scope_.usage.usesOf(id), wantsArray);
  }

  void spellEnd(NodeId id) {
    const NodeId array = test_.operands(id)[0];
    Value &end = scope_.values[id] = scope_.values[array];
    end.text = offsetFrom(end.text, countOf(array));
    end.length.clear();
  }

  void spellOutput(NodeId id) {
    const NodeId cell = test_.operands(id)[1];
    const Type &pointer = scope_.typeOf(cell);
    std::string text = scope_.values[cell].text + (scope_.values[cell].isObject() ? "" : "[0]");
    if (scope_.usage.usesOf(cell).size() > 2) { // a later call may overwrite the pointer
      const std::string copy = scope_.claimFor(id, "output");
      scope_.add(literals_.declare(pointer.declarator, copy) + " = " + text);
      text = copy;
    }
    scope_.values[id] = {.text = text,
                         .form = Form::Pointer,
                         .type = pointer.element,
                         .isConst = pointer.isElementConst,
                         .mayBeNull = true};
  }

  void declareScalar(NodeId id, sequence::Bits bits, Form form) {
    const std::string variable = literals_.declare(declaratorFor(scope_, id), name(id, "value", form).text);
    scope_.addStorage(variable + " = " + literals_.scalar(scope_.typeOf(id), bits, Fit::Converted));
  }

  /// For an array of `capacity` elements that starts with `bytes`.
  std::string bytesInitialiser(const Type &element, std::string_view bytes, std::size_t capacity) const {
    const bool hasRoomForTerminator = bytes.size() / sequence::strideOf(element) < capacity;
    if (!bytes.empty() && hasRoomForTerminator && readsAsText(bytes, element))
      return Literals::string(element, bytes);
    return literals_.list(element, bytes);
  }

  void storePiece(const std::string &array, const Piece &piece, const Type &element, bool isHoisted) {
    const auto byte = static_cast<unsigned char>(piece.bytes[0]);
    if (piece.isRun && byte == 0)
      return;
    const std::string source =
        piece.isRun ? literals_.scalar(element, byte, Fit::Converted) : Literals::string(piece.bytes);
    add(literals_.libraryFunction(piece.isRun ? "memset" : "memcpy", "<cstring>") + "(" +
            offsetFrom(array, piece.offset) + ", " + source + ", " + std::to_string(piece.bytes.size()) + ")",
        isHoisted);
  }

  void declareBuffer(NodeId id) {
    const Type &element = scope_.typeOf(id);
    const std::string_view all = test_.bytes(id);
    if (isSingle(id))
      return declareScalar(id, elementAt(all, element, 0), Form::Single);

    std::string_view bytes = withoutTrailingZeroes(all, element);
    const bool isText = test_[id].isTerminated || (!bytes.empty() && readsAsText(bytes, element));
    std::vector<Piece> pieces = isByte(element) ? piecesOf(bytes) : std::vector<Piece>();
    if (std::ranges::none_of(pieces, &Piece::isRun)) {
      pieces.clear();
    } else if (pieces.front().isRun) {
      bytes = {};
    } else {
      bytes = pieces.front().bytes;
      pieces.erase(pieces.begin());
    }

    // A passing test never reads past the end, so a terminator changes nothing but the spelling.
    const bool isFull = bytes.size() == all.size();
    const bool hasTerminator = test_[id].isTerminated || (isText && isFull && !scope_.style.isReproducer);
    const std::size_t capacity = std::max<std::size_t>(countOf(id) + (hasTerminator ? 1 : 0), 1);
    const bool isLiteral = hasTerminator && isFull && (isByte(element) || element.isCharacter);
    const bool isBoundImplied = isLiteral || (isFull && !hasTerminator && !all.empty());

    Value &value = name(id, element.isCharacter ? "text" : isByte(element) ? "data" : "values", Form::Array);
    value.isConst = pieces.empty() && scope_.usage.isReadOnly(id) && !scope_.usage.isObservedLater(id);
    const std::string declarator = declaratorFor(scope_, id);
    scope_.addStorage(
        literals_.declare(value.isConst ? withConst(declarator) : declarator,
                          value.text + (isBoundImplied ? "[]" : bound(capacity))) +
        " = " + (isLiteral ? Literals::string(element, bytes) : bytesInitialiser(element, bytes, capacity)));
    for (const Piece &piece : pieces)
      storePiece(value.text, piece, element, true);

    if (isByte(element) && !all.empty())
      value.length = "sizeof " + value.text + (hasTerminator ? " - 1" : "");
    if (all.empty() && !hasTerminator && scope_.style.isReproducer)
      value.text += " + 1"; // no element may be touched
  }

  std::uint64_t endOf(const Field &field) const {
    return field.bitOffset + (field.bitWidth != 0 ? field.bitWidth : 8 * types_[field.type].size);
  }

  /// Whether an empty initialiser may leave bytes unset: it covers only a union's first member.
  bool needsClearing(TypeId id) const {
    const Type &type = types_[id];
    if (type.kind == TypeKind::Array)
      return needsClearing(type.element);
    std::uint64_t initialised = 0;
    for (const Field &field : type.fields) {
      if ((field.bitOffset < initialised && endOf(field) > initialised) || needsClearing(field.type))
        return true;
      initialised = std::max(initialised, endOf(field));
    }
    return false;
  }

  bool overlaps(const Type &record, const std::vector<Use> &uses) const {
    std::uint64_t end = 0;
    return std::ranges::any_of(uses, [&](const Use &use) {
      const Field &field = record.fields[use.index];
      return field.bitOffset < std::exchange(end, std::max(end, endOf(field)));
    });
  }

  /// Whether one pair of braces can give the node its contents.
  bool hasInitialiser(NodeId id) const {
    const std::vector<Use> uses = operandsOf(id);
    const Type &type = scope_.typeOf(id);
    if (test_[id].kind == NodeKind::Aggregate) {
      // C++14 names no fields in braces, so it takes them only where it cannot assign.
      if (needsClearing(test_[id].type) || overlaps(type, uses) || (!scope_.isC() && !hasConstField(type)))
        return false;
    } else if (needsClearing(test_[id].type) && uses.size() < test_.operands(id).size()) {
      return false;
    }
    return std::ranges::all_of(uses, [&](const Use &use) {
      return isEmbedded(use) ? hasInitialiser(use.operand) : types_[use.type].kind != TypeKind::Array;
    });
  }

  static bool hasConstField(const Type &record) {
    return record.bases.empty() && std::ranges::any_of(record.fields, &Field::isConst) &&
           std::ranges::adjacent_find(record.fields, std::greater_equal(), &Field::bitOffset) ==
               record.fields.end();
  }

  bool isEmbedded(const Use &use) const {
    const TypeKind kind = types_[use.type].kind;
    const NodeKind node = test_[use.operand].kind;
    return (kind == TypeKind::Array || kind == TypeKind::Struct) && scope_.usage.isInline(use.operand) &&
           (node == NodeKind::Buffer || node == NodeKind::List || node == NodeKind::Aggregate);
  }

  std::string initialiser(const Use &use) {
    return isEmbedded(use) ? braces(use.operand, types_[use.type].count) : expressionFor(scope_, use);
  }

  std::string zeroOf(TypeId id) const {
    if (types_[id].kind == TypeKind::Pointer)
      return literals_.null();
    return model::isScalar(types_[id].kind) ? literals_.scalar(types_[id], 0, Fit::Converted) : zeroes();
  }

  std::string braces(NodeId id, std::size_t capacity) {
    const Type &type = scope_.typeOf(id);
    if (test_[id].kind == NodeKind::Buffer)
      return bytesInitialiser(type, withoutTrailingZeroes(bytesOf(id), type), capacity);
    const bool isStruct = test_[id].kind == NodeKind::Aggregate;
    std::vector<std::string> items;
    for (const Use &use : operandsOf(id)) {
      if (isStruct && scope_.isC()) {
        items.push_back("." + use.name + " = " + initialiser(use));
        continue;
      }
      while (items.size() < use.index)
        items.push_back(zeroOf(isStruct ? type.fields[items.size()].type : use.type));
      items.push_back(initialiser(use));
    }
    return items.empty() ? zeroes() : "{" + join(items, ", ") + "}";
  }

  void add(const std::string &statement, bool isHoisted) {
    isHoisted ? scope_.addStorage(statement) : scope_.add(statement);
  }

  /// Stores one operand over zeroes.
  void assign(std::string place, const Use &use, bool isConst, bool isHoisted) {
    const Type &type = types_[use.type];
    if (isEmbedded(use))
      return fill(place + (type.kind == TypeKind::Struct ? "." : ""), use.operand, isConst, isHoisted);
    if (type.kind == TypeKind::Array) {

      const std::size_t size = countOf(use.operand) * sequence::strideOf(scope_.typeOf(use.operand));
      return add(literals_.libraryFunction("memcpy", "<cstring>") + "(" + place + ", " +
                     scope_.addressOf(use.operand) + ", " + std::to_string(size) + ")",
                 isHoisted);
    }
    if (isConst)
      place = "*" + literals_.cast(withIndirection(type.declarator, "*"), "&" + place, "const_cast");
    add(place + " = " + expressionFor(scope_, use), isHoisted);
  }

  /// `prefix` is an array, or a struct with the operator that selects its members.
  void fill(const std::string &prefix, NodeId id, bool isConst, bool isHoisted) {
    const Type &type = scope_.typeOf(id);
    if (test_[id].kind == NodeKind::Buffer)
      return fillFromBytes(prefix, id, isConst, isHoisted);
    for (const Use &use : operandsOf(id)) {
      if (test_[id].kind == NodeKind::List)
        assign(prefix + bound(use.index), use, isConst, isHoisted);
      else
        assign(prefix + use.name, use, isConst || type.fields[use.index].isConst, isHoisted);
    }
  }

  void fillFromBytes(std::string array, NodeId id, bool isConst, bool isHoisted) {
    const Type &element = scope_.typeOf(id);
    // Zeroes matter only where they overwrite another member of a union.
    const NodeId user = scope_.usage.usesOf(id).front().user;
    const bool overwrites =
        test_[user].kind == NodeKind::Aggregate && overlaps(scope_.typeOf(user), operandsOf(user));
    const std::string_view bytes = overwrites ? bytesOf(id) : withoutTrailingZeroes(bytesOf(id), element);
    if (isConst)
      array = "(" + literals_.cast(withIndirection(element.declarator, "*"), array, "const_cast") + ")";
    if (isByte(element) && bytes.size() > 1) {
      for (const Piece &piece : piecesOf(bytes))
        storePiece(array, piece, element, isHoisted);
      return;
    }
    for (std::size_t index = 0; index < bytes.size() / sequence::strideOf(element); ++index)
      if (const sequence::Bits bits = elementAt(bytes, element, index); bits != 0 || overwrites)
        add(array + bound(index) + " = " + literals_.scalar(element, bits, Fit::Converted), isHoisted);
  }

  /// Whether everything that it mentions is declared before the first object with a destructor.
  bool isHoistable(NodeId id) const {
    return std::ranges::all_of(operandsOf(id), [&](const Use &use) {
      const NodeKind kind = test_[use.operand].kind;
      if (kind == NodeKind::Call || kind == NodeKind::Container || kind == NodeKind::Output)
        return scope_.usage.isInline(use.operand) && scope_.usage.isConstant(use.operand) &&
               isHoistable(use.operand);
      return use.passing == Passing::Address || (scope_.usage.isConstant(id) && isHoistable(use.operand));
    });
  }

  void declareZeroed(const std::string &variable, NodeId id) {
    scope_.addStorage(variable + " = " + zeroes());
    const std::string &name = scope_.values[id].text;
    if (needsClearing(test_[id].type))
      scope_.addStorage(literals_.libraryFunction("memset", "<cstring>") + "(&" + name + ", 0, sizeof " +
                        name + ")");
  }

  void declareList(NodeId id) {
    const Type &element = scope_.typeOf(id);
    const bool single = isSingle(id);
    const std::vector<Use> uses = operandsOf(id);
    const std::string array = name(id, single ? "value" : "items", single ? Form::Single : Form::Array).text;
    const bool isHoisted = !scope_.hasOwner() || isHoistable(id);
    const bool holdsObjects = element.kind >= TypeKind::Object;
    const bool isInitialised = holdsObjects || (isHoisted && hasInitialiser(id));
    const bool isBoundImplied = isInitialised && !uses.empty() && uses.back().index + 1 == countOf(id);
    const std::string bounds = isBoundImplied ? "[]" : bound(std::max<std::size_t>(countOf(id), 1));
    const std::string variable = literals_.declare(declaratorFor(scope_, id), array + (single ? "" : bounds));

    if (isInitialised) {
      const std::string contents = !single        ? braces(id, countOf(id))
                                   : uses.empty() ? zeroOf(test_[id].type)
                                                  : initialiser(uses.front());
      holdsObjects ? scope_.add(variable + " = " + contents) : scope_.addStorage(variable + " = " + contents);
    } else {
      declareZeroed(variable, id);
      for (const Use &use : uses)
        assign(single ? array : array + bound(use.index), use, false, isHoisted);
    }
    if (countOf(id) == 0 && scope_.style.isReproducer)
      scope_.values[id].text += " + 1";
  }

  void declareStruct(NodeId id) {
    const Type &type = scope_.typeOf(id);
    const std::vector<Use> uses = operandsOf(id);
    const std::string declarator = declaratorFor(scope_, id);
    const bool isHoisted = !scope_.hasOwner() || isHoistable(id);
    const bool hasFlexibleArray = !uses.empty() && types_[uses.back().type].kind == TypeKind::Array &&
                                  types_[uses.back().type].count == 0;
    const std::string record = name(id, "value", hasFlexibleArray ? Form::Pointer : Form::Object).text;

    if (hasFlexibleArray) {
      const Use &tail = uses.back();
      const std::size_t count = countOf(tail.operand);
      const std::size_t size =
          std::max(type.size, type.fields[tail.index].bitOffset / 8 +
                                  count * sequence::strideOf(scope_.typeOf(tail.operand)));
      const std::string storage = scope_.claim({"storage"});
      const std::string pointer = withIndirection(declarator, "*");
      scope_.addStorage("unsigned char " + storage + bound(size) + " __attribute__((aligned(" +
                        std::to_string(type.alignment) + "))) = " + zeroes());
      scope_.addStorage(literals_.declare(pointer, record) + " = " +
                        literals_.cast(pointer, storage, "reinterpret_cast"));
      fill(record + "->", id, false, isHoisted);
    } else if (isHoisted && hasInitialiser(id)) {
      scope_.addStorage(literals_.declare(declarator, record) + " = " + braces(id, 0));
    } else {
      declareZeroed(literals_.declare(declarator, record), id);
      fill(record + ".", id, false, isHoisted);
    }
  }

  void declareText(NodeId id) {
    const std::string variable =
        literals_.declare(declaratorFor(scope_, id), name(id, "text", Form::Object).text);
    scope_.add(variable + " = " +
               textExpression(scope_, test_[id].type, test_.bytes(test_.operands(id)[0]), Fit::Converted));
  }

  void declareSequence(NodeId id) {
    const NodeId source = test_.operands(id)[0];
    const Type &element = scope_.typeOf(source);
    const std::string container = name(id, "items", Form::Object).text;
    const std::string variable = literals_.declare(declaratorFor(scope_, id), container);
    const auto declare = [&](const std::string &statement) {
      element.kind == TypeKind::Object ? scope_.addOwner(statement) : scope_.add(statement);
    };

    std::vector<std::string> items;
    for (std::size_t index = 0; index < countOf(source); ++index) {
      if (test_[source].kind == NodeKind::Buffer)
        items.push_back(
            literals_.scalar(element, elementAt(test_.bytes(source), element, index), Fit::Converted));
      else if (!isSet(test_.operands(source)[index]))
        items.push_back(element.kind == TypeKind::Struct ? literals_.declare(element.declarator, "") + "{}"
                                                         : zeroOf(test_[source].type));
      else
        items.push_back(initialiser(scope_.usage.useOf(source, index)));
    }

    if (!items.empty() && element.isCopyable)
      return declare(variable + " = {" + join(items, ", ") + "}");
    declare(variable);
    const std::string append = container + ".insert(" + container + ".end(), ";
    for (const std::string &item : items)
      scope_.add(append + item + ")");
  }

  Scope &scope_;
  const sequence::Test &test_;
  const model::Table<TypeId, model::LinkedType> &types_;
  const Literals &literals_;
};

} // namespace

void declareInput(Scope &scope, NodeId id) {
  Storage(scope).declare(id);
}

} // namespace allele::writer

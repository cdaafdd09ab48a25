#include "runtime/writer/TestBody.h"

#include "runtime/writer/Assertions.h"
#include "runtime/writer/Operands.h"
#include "runtime/writer/SourceText.h"
#include "runtime/writer/Storage.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::CallableKind;
using model::isSet;
using model::Reference;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Observation;
using Form = Value::Form;

/// Past this many characters, `auto` reads better than the type.
constexpr std::size_t kLongestType = 44;

bool expectsOutput(const sequence::ObservedTest &observed) {
  return observed.needsIsolation && observed.output && !observed.output->empty() &&
         observed.output->find('\0') == std::string::npos;
}

/// Whether the pattern has the argument between delimiters, where any expression may stand.
bool standsAlone(const std::string &pattern, const std::string &placeholder) {
  const std::size_t at = pattern.find(placeholder);
  if (at == std::string::npos)
    return true;
  const std::string_view before = std::string_view(pattern).substr(0, at);
  const std::string_view after = std::string_view(pattern).substr(at + placeholder.size());
  return (before.empty() || before.ends_with(", ") || before.ends_with(" = ") ||
          std::string_view("([{").find(before.back()) != std::string_view::npos) &&
         (after.empty() || std::string_view(",;)]}").find(after[0]) != std::string_view::npos);
}

class CallWriter {
public:
  CallWriter(Scope &scope, const sequence::ObservedTest &observed, NodeId id)
      : scope_(scope), observed_(observed), id_(id),
        callable_(scope.program.callables[scope.test[id].callable]), record_(scope.usage.recordOf(id)),
        value_(scope.values[id]) {}

  void write() {
    std::vector<Observation> own;
    std::vector<Observation> others;
    if (!scope_.style.isReproducer)
      for (const Observation &observation : record_.observations)
        (observation.subject == id_ ? own : others).push_back(observation);
    const bool isNeeded = !scope_.usage.usesOf(id_).empty() || scope_.usage.isObservedLater(id_);
    if (!isNeeded && own.empty() && scope_.usage.isPure(id_) && callable_.kind != CallableKind::Maker &&
        !scope_.style.isReproducer)
      return assertAll(others);

    spellArguments();
    describeResult();
    if (scope_.usage.isInline(id_))
      return;
    if (record_.threw || record_.exitStatus) {
      writeAbruptEnd();
      own.clear();
    } else if (isNeeded || keepsObject() || own.size() > 1 ||
               (own.size() == 1 && !mentionsSubjectOnce(scope_, own[0]))) {
      declareResult();
    } else if (own.empty()) {
      writeStatements();
    } else {
      value_.isTemporary |= value_.form == Form::Pointer;
      value_.mayBeNull = false;
    }
    assertAll(own);
    assertAll(others);
  }

private:
  bool isConstructor() const { return callable_.kind == CallableKind::Constructor; }

  bool keepsObject() const {
    return isConstructor() || (callable_.result.reference == Reference::None &&
                               scope_.usage.hasDestructor(callable_.result.type));
  }

  void assertAll(const std::vector<Observation> &observations) {
    for (const Observation &observation : observations)
      assertObservation(scope_, observation);
  }

  bool isDefault(const Use &use) const {
    const std::optional<std::int64_t> &value = use.slot()->defaultValue;
    const sequence::Node &node = scope_.test[use.operand];
    if (!value || !scope_.usage.isInline(use.operand))
      return false;
    if (node.kind == NodeKind::Null)
      return *value == 0;
    return node.kind == NodeKind::Scalar && scope_.typeOf(use.operand).kind != TypeKind::Floating &&
           static_cast<std::int64_t>(sequence::toInteger(scope_.typeOf(use.operand), node.bits)) == *value;
  }

  void spellArguments() {
    std::size_t count = callable_.parameters.size();
    while (count > 0 && !callable_.needsExactTypes && isDefault(scope_.usage.useOf(id_, count - 1)))
      --count;
    spelling_.pattern = callable_.pattern;
    for (std::size_t index = 0; index < count; ++index) {
      // The argument brings its own std::move, unless it is a temporary.
      const std::string placeholder = "$" + std::to_string(index);
      spelling_.pattern = replaceAll(spelling_.pattern, "std::move(" + placeholder + ")", placeholder);
      model::Argument argument = argumentFor(scope_, scope_.usage.useOf(id_, index));
      if (!argument.needsDereference && !standsAlone(spelling_.pattern, placeholder))
        argument.text = asOperand(argument.text);
      arguments_.push_back(std::move(argument));
    }
  }

  std::string resultDeclarator() const {
    const model::Slot &result = callable_.result;
    return result.declarator.empty() ? scope_.program.types[result.type].declarator : result.declarator;
  }

  void describeResult() {
    const model::Slot &result = callable_.result;
    value_ = {.text = model::spellCall(spelling_, arguments_), .type = result.type};
    if (isConstructor())
      value_.text = scope_.literals.declare(resultDeclarator(), "") + "(" + value_.text + ")";
    if (!isSet(result.type))
      return;
    const model::Type &type = scope_.program.types[result.type];
    const bool isReference = result.reference != Reference::None;
    if (type.kind == TypeKind::Pointer) {
      value_.form = Form::Pointer;
      value_.type = type.element;
      value_.isConst = type.isElementConst;
      value_.mayBeNull = callable_.kind != CallableKind::Maker && callable_.kind != CallableKind::Script;
    } else {
      value_.isConst = isReference && result.isConst;
      value_.isTemporary = !isReference;
    }
  }

  /// The call as a statement that cannot be taken for a declaration.
  std::string discarded() const {
    const bool makesTemporary = isConstructor() || callable_.kind == CallableKind::Maker;
    return makesTemporary ? scope_.literals.cast("void $", value_.text) : value_.text;
  }

  void writeAbruptEnd() {
    if (scope_.style.isReproducer) {
      scope_.add(record_.threw ? "try { " + discarded() + "; } catch (...) {}" : discarded());
    } else if (record_.threw) {
      assertThrows(scope_, discarded(), record_.exception);
    } else {
      if (expectsOutput(observed_))
        scope_.addAssertion("EXPECT_OUTPUT", {Literals::string(*observed_.output)});
      scope_.addAssertion("EXPECT_EXIT_STATUS", {discarded(), std::to_string(*record_.exitStatus & 0xFF)});
    }
  }

  void writeStatements() {
    if (model::isSubjects(callable_.kind) || spelling_.pattern.find("; ") == std::string::npos)
      return scope_.add(discarded());
    model::Callable part;
    for (std::size_t from = 0; from < spelling_.pattern.size(); from += part.pattern.size() + 2) {
      part.pattern = spelling_.pattern.substr(from, spelling_.pattern.find("; ", from) - from);
      scope_.add(model::spellCall(part, arguments_));
    }
  }

  void declareResult() {
    const model::Slot &result = callable_.result;
    const std::string name = scope_.claimFor(id_, isConstructor() ? "object" : "result");
    std::string declarator = resultDeclarator();
    std::string statement;
    if (isConstructor()) {
      // Without the braces, a constructor that nobody wrote would leave fields unset.
      const std::string list = model::spellCall(spelling_, arguments_);
      statement = scope_.literals.declare(declarator, name) + (list.empty() ? "{}" : "(" + list + ")");
    } else {
      const bool repeatsType = callable_.kind == CallableKind::Maker ||
                               value_.text.starts_with(scope_.literals.declare(declarator, "") + "(");
      if (!scope_.isC() && value_.isObject() && (declarator.size() > kLongestType || repeatsType))
        declarator = "auto $";
      if (result.reference != Reference::None && value_.isObject())
        declarator = withIndirection(result.isConst ? withConst(declarator) : declarator,
                                     result.reference == Reference::Lvalue ? "&" : "&&");
      statement = scope_.literals.declare(declarator, name) + " = " + value_.text;
    }
    const bool isOwner = result.reference == Reference::None && scope_.usage.hasDestructor(result.type);
    isOwner ? scope_.addOwner(statement) : scope_.add(statement);
    value_.text = name;
    value_.isTemporary = false;
  }

  Scope &scope_;
  const sequence::ObservedTest &observed_;
  const NodeId id_;
  const model::LinkedCallable &callable_;
  const sequence::CallRecord &record_;
  Value &value_;
  model::Callable spelling_; // only its pattern
  std::vector<model::Argument> arguments_;
};

/// The fields may be private, so it reads their bytes.
void writeCheck(Scope &scope, const sequence::StateCheck &check) {
  const Value &object = scope.values[check.object];
  const std::string bytes = "(const char *)" + (object.isObject() ? "&" + object.text : object.text);
  std::vector<std::string> clauses;
  for (const auto &[bitOffset, bitWidth, value] : check.state) {
    if (bitOffset % 8 == 0 && bitWidth % 8 == 0) {
      const std::string expected(reinterpret_cast<const char *>(&value), bitWidth / 8);
      clauses.push_back("memcmp(" + bytes + (bitOffset == 0 ? "" : " + " + std::to_string(bitOffset / 8)) +
                        ", " + Literals::string(expected) + ", " + std::to_string(expected.size()) +
                        ") == 0");
      continue;
    }
    for (std::uint64_t bit = bitOffset; bit < bitOffset + bitWidth; ++bit)
      clauses.push_back("((" + bytes + ")[" + std::to_string(bit / 8) + "] >> " + std::to_string(bit % 8) +
                        " & 1) == " + std::to_string(value >> (bit - bitOffset) & 1));
  }
  const std::string isInState = clauses.empty() ? "1" : join(clauses, " && ");
  scope.includes.insert({"<stdlib.h>", "<string.h>"});
  scope.add("if (" + (check.isForbidden ? isInState : "!(" + isInState + ")") + ") abort()");
}

bool exits(const sequence::ObservedTest &observed) {
  return !observed.calls.empty() && observed.calls.back().exitStatus.has_value();
}

} // namespace

bool runsIsolated(const sequence::ObservedTest &observed) {
  return observed.needsIsolation || exits(observed);
}

TestBody writeBody(const model::Program &program, const Vocabulary &vocabulary,
                   const sequence::ObservedTest &observed, const Style &style) {
  Scope scope(program, vocabulary, observed, style);
  for (const NodeId id : observed.test.nodes.ids()) {
    if (observed.test[id].kind == NodeKind::Call)
      CallWriter(scope, observed, id).write();
    else
      declareInput(scope, id);
  }
  if (observed.check)
    writeCheck(scope, *observed.check);
  if (style.isReproducer)
    return {scope.text(), scope.statementCount(), scope.includes};
  if (expectsOutput(observed) && !exits(observed))
    scope.addAssertion("EXPECT_OUTPUT", {Literals::string(*observed.output)});
  return {(runsIsolated(observed) ? layOut("RUN_ISOLATED();") : "") + scope.text(), scope.statementCount(),
          scope.includes};
}

} // namespace allele::writer

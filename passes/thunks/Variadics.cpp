#include "passes/thunks/Variadics.h"

#include "passes/ast/Declarator.h"
#include "passes/thunks/Script.h"
#include "runtime/model/Spelling.h"

namespace allele::thunks {
namespace {

using namespace model;

constexpr std::size_t kMostExtraArguments = 2;

/// The same call through a helper that takes `...` in place of the trailing va_list.
Callable throughHelper(Draft &draft, Callable callable) {
  callable.parameters.pop_back();
  std::vector<Argument> arguments(callable.parameters.size());
  for (std::size_t index = 0; index < arguments.size(); ++index)
    arguments[index].text = argumentName(index);
  const std::string last = arguments.back().text;
  arguments.push_back({"rest"});

  const bool hasResult = draft.types[callable.result.type].kind != TypeKind::Void;
  const std::string result = declare(ast::declaratorOf(callable.result), "result");
  const bool declaresFirst = hasResult && !draft.isCxx();
  std::string body = "  @va_list rest;\n" + (declaresFirst ? "  " + result + ";\n" : "") +
                     "\n  @va_start(rest, " + last + ");\n  ";
  if (hasResult)
    body += (declaresFirst ? "result" : result) + " = ";
  body += spellCall(callable, arguments) + ";\n  @va_end(rest);\n" + (hasResult ? "  return result;\n" : "");

  const std::string name = draft.uniqueName("call_" + callable.name, callable.key);
  const ast::Signature signature{
      .result = callable.result, .parameters = callable.parameters, .isVariadic = true};
  callable.helpers = {draft.addHelper(
      {.key = name + " " + callable.key, .text = "static " + functionText(draft, name, signature, body)})};
  callable.pattern = name + "(" + draft.placeholders(callable.parameters) + ")";
  return callable;
}

/// `literal`, unless empty, takes the place of the last fixed parameter. `sentinel` follows the extras.
void addVariant(Draft &draft, Callable callable, const std::string &literal, const std::vector<Slot> &extras,
                const std::string &sentinel = {}) {
  std::vector<Argument> arguments(callable.parameters.size());
  for (std::size_t index = 0; index < arguments.size(); ++index)
    arguments[index].text = "$" + std::to_string(index);
  std::string &tail = arguments.back().text;
  if (!literal.empty()) {
    tail = literal;
    callable.parameters.pop_back();
  }
  for (Slot &parameter : callable.parameters)
    parameter.defaultValue.reset();
  for (const Slot &extra : extras) {
    tail += ", $" + std::to_string(callable.parameters.size());
    callable.parameters.push_back(extra);
  }
  if (!sentinel.empty())
    tail += ", " + sentinel;

  callable.pattern = spellCall(callable, arguments);
  callable.key += " with " + tail;
  callable.needsExactTypes |= !extras.empty();
  draft.add({.callable = std::move(callable), .isReported = true});
}

bool countsArguments(const Draft &draft, const Slot &slot) {
  return draft.types[slot.type].kind == TypeKind::Integer &&
         (slot.name == "n" || mentions(slot.name, {"count", "num", "argc", "nargs"}));
}

} // namespace

void addVariants(Draft &draft, const ast::Function &function) {
  const bool takesList = function.callable.parameters.back().declarator == ast::kVaListDeclarator;
  const Callable callable = takesList ? throughHelper(draft, function.callable) : function.callable;

  // A format that the search chose freely would read arguments that are not there.
  if (!function.formats.empty()) {
    addVariant(draft, callable, "\"\"", {});
    for (const auto &[text, arguments] : function.formats)
      addVariant(draft, callable, '"' + text + '"', arguments);
    return;
  }
  if (function.isPrintfLike) {
    Slot text = draft.pointerSlot(draft.types.slot(draft.types.named("char $")), true, "text");
    text.isNonNull = true;
    addVariant(draft, callable, "\"%s\"", {text});
    addVariant(draft, callable, "\"%d\"", {draft.types.slot(draft.types.named("int $"), "value")});
    return;
  }
  if (!function.extraArgument) {
    addVariant(draft, callable, "", {});
    return;
  }
  const Slot &extra = *function.extraArgument;
  const bool isPointer = draft.types[extra.type].kind == TypeKind::Pointer;
  const std::string zero = extra.declarator == "int $"
                               ? "0"
                               : "(" + ast::typeName(extra.declarator) + (isPointer ? ")@NULL" : ")0");
  for (std::size_t count = 0; count <= kMostExtraArguments; ++count) {
    if (countsArguments(draft, callable.parameters.back()))
      addVariant(draft, callable, std::to_string(count), std::vector(count, extra));
    else
      addVariant(draft, callable, "", std::vector(count, extra), zero);
  }
}

} // namespace allele::thunks

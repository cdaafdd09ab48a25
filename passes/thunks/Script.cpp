#include "passes/thunks/Script.h"

#include "passes/ast/Declarator.h"
#include "runtime/model/Program.h"
#include "runtime/model/Spelling.h"

namespace allele::thunks {
namespace {

using namespace model;

std::string zeroOf(const Draft &draft, const Slot &slot) {
  switch (draft.types[slot.type].kind) {
  case TypeKind::Pointer:
    return draft.isCxx() ? "nullptr" : "@NULL";
  case TypeKind::Bool:
    return draft.isCxx() ? "false" : "0";
  case TypeKind::Integer:
  case TypeKind::Floating:
    return "0";
  default:
    return draft.isCxx() ? ast::typeName(slot.declarator) + "()"
                         : "(" + ast::typeName(slot.declarator) + ")0";
  }
}

} // namespace

std::string argumentName(std::size_t index) {
  return "arg" + std::to_string(index + 1);
}

std::string functionText(const Draft &draft, const std::string &name, const ast::Signature &signature,
                         const std::string &body) {
  std::vector<std::string> parameters;
  std::string discards;
  for (const Slot &parameter : signature.parameters) {
    // C has no unnamed parameters.
    const std::string argument = argumentName(parameters.size());
    const bool isUsed = body.find(argument) != std::string::npos;
    parameters.push_back(declare(ast::declaratorOf(parameter), isUsed || !draft.isCxx() ? argument : ""));
    if (!isUsed && !draft.isCxx())
      discards += "  (void)" + argument + ";\n";
  }
  if (signature.isVariadic)
    parameters.emplace_back("...");
  if (parameters.empty() && !draft.isCxx())
    parameters.emplace_back("void");

  // In C89, declarations come first; a body puts a blank line after them.
  const std::size_t blank = body.find("\n\n");
  const std::string statements = blank == std::string::npos
                                     ? discards + body
                                     : body.substr(0, blank + 1) + discards + body.substr(blank + 2);
  return declare(ast::declaratorOf(signature.result),
                 name + "(" + ast::join(parameters) + ")" + signature.qualifiers) +
         (statements.empty() ? " {}\n" : " {\n" + statements + "}\n");
}

std::string emptyBody(const Draft &draft, const Slot &result) {
  const TypeKind kind = draft.types[result.type].kind;
  if (kind == TypeKind::Void)
    return "";
  if (result.reference != Reference::None || (kind == TypeKind::Struct && !draft.isCxx()))
    return "  static " + declare(result.declarator, "value") + ";\n\n  return value;\n";
  return "  return " + zeroOf(draft, result) + ";\n";
}

Script::Script(Draft &draft, std::string name, Slot element)
    : draft_(draft), name_(std::move(name)), element_(std::move(element)),
      results_(draft.pointerSlot(element_, true, "results")) {}

bool Script::canReturn(const Draft &draft, const Slot &result) {
  return result.reference == Reference::None && isScalar(draft.types[result.type].kind);
}

std::string Script::variables(const std::string &storage) const {
  // Without initialisers these would be tentative definitions, which are settled before the unit ends.
  return storage + declare(results_.declarator, next()) + " = " + zeroOf(draft_, results_) + ";\n" + storage +
         "@size_t " + left() + " = 0;\n";
}

std::string Script::body() const {
  return "  if (" + left() + " == 0)\n    return " + zeroOf(draft_, element_) + ";\n  --" + left() +
         ";\n  return *" + next() + "++;\n";
}

std::string Script::loaderPrototype(const std::string &loader, const std::string &resultDeclarator) const {
  return declare(resultDeclarator,
                 loader + "(" + declare(results_.declarator, "results") + ", @size_t count)");
}

std::string Script::loaderText(const std::string &loader, const std::string &resultDeclarator,
                               const std::string &returned) const {
  return loaderPrototype(loader, resultDeclarator) + " {\n  " + next() + " = results;\n  " + left() +
         " = count;\n" + (returned.empty() ? "" : "  return " + returned + ";\n") + "}\n";
}

Callable Script::loaderCall(const std::string &loader) const {
  return {.kind = CallableKind::Script,
          .name = loader,
          .pattern = loader + "($0, $1)",
          .parameters = {results_, draft_.lengthSlot("count", 0)},
          .result = draft_.voidSlot()};
}

} // namespace allele::thunks

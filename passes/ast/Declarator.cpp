#include "passes/ast/Declarator.h"

#include "runtime/model/Spelling.h"

namespace allele::ast {

std::string withConst(std::string_view declarator) {
  const bool isPointer = declarator.substr(0, declarator.rfind('$')).ends_with('*');
  return isPointer ? model::declare(declarator, "const $") : "const " + std::string(declarator);
}

std::string withIndirection(std::string_view declarator, std::string_view sigil) {
  const std::string_view suffix = declarator.substr(declarator.rfind('$') + 1);
  const std::string inner = std::string(sigil) + "$";
  return model::declare(declarator,
                        suffix.starts_with('[') || suffix.starts_with('(') ? "(" + inner + ")" : inner);
}

std::string declaratorOf(const model::Slot &slot) {
  if (slot.reference == model::Reference::None)
    return slot.declarator;
  return withIndirection(slot.isConst ? withConst(slot.declarator) : slot.declarator,
                         slot.reference == model::Reference::Lvalue ? "&" : "&&");
}

std::string typeName(std::string_view declarator) {
  return model::declare(declarator, "");
}

std::string joined(const std::vector<std::string> &items, std::string_view separator) {
  std::string text;
  for (const std::string &item : items) {
    if (&item != &items.front())
      text += separator;
    text += item;
  }
  return text;
}

std::string placeholder(std::size_t index, const model::Slot &slot, const model::Type &type) {
  const std::string name = "$" + std::to_string(index);
  const bool moves = slot.reference == model::Reference::Rvalue ||
                     (slot.reference == model::Reference::None && !type.isCopyable);
  return moves ? "@std::move(" + name + ")" : name;
}

} // namespace allele::ast

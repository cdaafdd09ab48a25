#include "passes/ast/Declarator.h"

#include "runtime/model/Spelling.h"

namespace allele::ast {

std::string declaratorOf(const model::Slot &slot) {
  if (slot.reference == model::Reference::None)
    return slot.declarator;
  return withIndirection(slot.isConst ? withConst(slot.declarator) : slot.declarator,
                         slot.reference == model::Reference::Lvalue ? "&" : "&&");
}

std::string typeName(std::string_view declarator) {
  return model::declare(declarator, "");
}

std::string placeholder(std::size_t index, const model::Slot &slot, const model::Type &type) {
  const std::string name = "$" + std::to_string(index);
  const bool moves = slot.reference == model::Reference::Rvalue ||
                     (slot.reference == model::Reference::None && !type.isCopyable);
  return moves ? "@std::move(" + name + ")" : name;
}

} // namespace allele::ast

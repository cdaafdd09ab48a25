// Spells a node where it is used, with the conversions that the place needs.
#pragma once

#include "runtime/model/Spelling.h"
#include "runtime/writer/Scope.h"

namespace allele::writer {

/// For a parameter. May add statements that must come first.
model::Argument argumentFor(Scope &scope, const Use &use);
/// For a field or an element.
std::string expressionFor(Scope &scope, const Use &use);

/// A Text of `type` that holds `bytes`. Unless it must be of that very type, it may be a string literal.
std::string textExpression(const Scope &scope, model::TypeId type, std::string_view bytes, Fit fit);

/// The declarator of a variable that holds the node's object, with the typedefs of a parameter that takes it.
std::string declaratorFor(const Scope &scope, sequence::NodeId id);
using model::withConst;
using model::withIndirection;

} // namespace allele::writer

// Definitions for what the subject declares and leaves to others: abstract classes and undefined functions.
#pragma once

#include "passes/thunks/Draft.h"

#include <optional>

namespace allele::thunks {

/// Derives a scripted class from an abstract one or an interface, and gives its constructor. Missing for any
/// other type.
std::optional<model::Callable> addSubclass(Draft &draft, model::TypeId base);
void addStub(Draft &draft, const ast::Undefined &function);

} // namespace allele::thunks

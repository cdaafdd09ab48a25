// Callables that bring values into being, and end them.
#pragma once

#include "passes/thunks/Draft.h"

namespace allele::thunks {

/// For a standard class or an aggregate; other Objects come from the subject's own callables.
void addMakers(Draft &draft, model::TypeId type);
/// For a Text or a Sequence.
void addBuilder(Draft &draft, model::TypeId type);
/// These do nothing for a type that needs or allows none.
void addDestructor(Draft &draft, model::TypeId type);
void addDeleter(Draft &draft, model::TypeId type);

} // namespace allele::thunks

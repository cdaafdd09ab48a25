// Callables that read and write the parts of values, and global variables.
#pragma once

#include "passes/thunks/Draft.h"

namespace allele::thunks {

/// Includes a Text's viewer. Does nothing for a type whose bytes tell all.
void addAccessors(Draft &draft, model::TypeId type);
/// Does nothing unless the type is one of the subject's records.
void addFieldSetters(Draft &draft, model::TypeId record);
void addGlobalAccessors(Draft &draft);

} // namespace allele::thunks

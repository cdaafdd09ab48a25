#pragma once

#include "passes/thunks/Draft.h"

namespace allele::thunks {

/// Adds a callable for each list of extra arguments that the function is known to read correctly.
/// A function that takes a va_list is called through a variadic helper.
void addVariants(Draft &draft, const ast::Function &function);

} // namespace allele::thunks

#pragma once

#include "passes/ast/Subject.h"
#include "passes/thunks/Plan.h"

namespace allele::thunks {

/// The subject's callables, and transitively those that build their arguments and read their results.
Plan planUnit(ast::Subject &subject);

} // namespace allele::thunks

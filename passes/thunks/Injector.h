#pragma once

#include "passes/ast/Compiler.h"

namespace allele::thunks {

/// Adds thunks and the interface to a unit that has ended without errors.
///
/// An error would fail the user's build and cannot be taken back, so all that may raise one happens in forked
/// processes: reading the unit in one, then trials of the text. This process parses only what passed.
void injectThunks(ast::Compiler &compiler);

} // namespace allele::thunks

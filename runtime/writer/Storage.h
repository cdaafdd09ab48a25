// The statements that make a test's inputs: arrays, structs and standard containers.
#pragma once

#include "runtime/writer/Scope.h"

namespace allele::writer {

/// Gives a node that is not a call its Value, and its variable if it needs one. Its operands must have
/// theirs.
void declareInput(Scope &scope, sequence::NodeId id);

} // namespace allele::writer

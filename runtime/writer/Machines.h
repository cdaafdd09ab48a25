// Draws the state machines that the tests have shown.
#pragma once

#include "runtime/sequence/Suite.h"
#include "runtime/writer/OutputFolder.h"

namespace allele::writer {

/// A file in Graphviz's language for each, which --machine can read again. It has only the transitions that a
/// test makes.
Files drawMachines(const model::Program &program, const sequence::Suite &suite);

} // namespace allele::writer

// Turns observations into assertions.
#pragma once

#include "runtime/writer/Scope.h"

namespace allele::writer {

/// Whether the assertion mentions its subject exactly once, so that a call can stand in it.
bool mentionsSubjectOnce(const Scope &scope, const sequence::Observation &observation);

/// Its subject must have its Value.
void assertObservation(Scope &scope, const sequence::Observation &observation);

void assertThrows(Scope &scope, const std::string &statement, const std::string &exception);

} // namespace allele::writer

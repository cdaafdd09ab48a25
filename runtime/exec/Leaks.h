// Finds leaks as LeakSanitizer would, by a conservative scan from the subject's globals.
#pragma once

#include "runtime/exec/Evaluator.h"

namespace allele::exec {

/// After an audit that returned. If blocks leaked, makes `execution` a failure, and says who holds them.
void findLeaks(const Evaluator &evaluator, sequence::Execution &execution);

} // namespace allele::exec

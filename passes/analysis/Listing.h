#pragma once

#include "runtime/model/Code.h"

#include <llvm/Support/raw_ostream.h>

namespace allele::analysis {

/// What ALLELE_DUMP=code prints: one line per function, outcome, site, decision, import and edge.
void printListing(const model::Code &code, llvm::raw_ostream &stream);

} // namespace allele::analysis

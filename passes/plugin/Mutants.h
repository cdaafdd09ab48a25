#pragma once

#include "passes/analysis/MutantDraft.h"

namespace clang {
class ASTContext;
}

namespace allele::plugin {

/// One for each place in the subject's functions that can be changed by an edit outside any macro, however
/// many instantiations it has.
std::vector<analysis::MutantDraft> draftMutants(clang::ASTContext &context);

} // namespace allele::plugin

// What the `state` and `object` criteria need of the syntax tree: records, their hierarchy, and virtual
// calls.
#pragma once

#include "runtime/model/Code.h"

namespace clang {
class ASTContext;
}

namespace allele::plugin {

/// Fills in `classes` and `virtualCalls`.
void collectClasses(clang::ASTContext &context, model::Code &code);

} // namespace allele::plugin

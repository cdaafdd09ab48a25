// Formats for a variadic function that has a language of its own, as `pack("[i]", 3)` has. They are read off
// the `switch` that interprets it: a letter takes what its case reads with va_arg.
#pragma once

#include <clang/AST/Type.h>

#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
}

namespace allele::ast {

struct Format {
  std::string text;
  /// All that the function may read for it, in order.
  std::vector<clang::QualType> arguments;
};

/// Each letter alone, and a few inside each kind of bracket. None if no such `switch` is in this unit.
std::vector<Format> findFormats(const clang::FunctionDecl &function);

} // namespace allele::ast

// The one place that spells a call. Thunks and tests both use it, so that they pick the same overload.
#pragma once

#include "runtime/model/Interface.h"

#include <span>
#include <string>
#include <string_view>

namespace allele::model {

struct Argument {
  std::string text;
  /// `text` is a pointer to the object that the parameter wants: "$0.f()" becomes "p->f()", "$0" "*p".
  bool needsDereference = false;
};

/// Fills the callable's pattern. For a Constructor, gives only the argument list. Trailing arguments
/// that have defaults may be left out.
std::string spellCall(const Callable &callable, std::span<const Argument> arguments);

/// Puts `name` into a declarator. An empty name gives the type, as a cast would have it.
std::string declare(std::string_view declarator, std::string_view name);
std::string withConst(std::string_view declarator);
/// `sigil` is "*", "&" or "&&".
std::string withIndirection(std::string_view declarator, std::string_view sigil);

std::string join(const std::vector<std::string> &items, std::string_view separator = ", ");

} // namespace allele::model

// Derives one declarator from another. As in model::Interface, `$` stands for the declared name.
#pragma once

#include "runtime/model/Spelling.h"

#include <string>
#include <string_view>
#include <vector>

namespace allele::ast {

/// Marks a name from the standard library in made-up text, as in "@std::move($0)". A test includes its
/// header. A thunk cannot, so it gets an equivalent that needs none.
constexpr char kLibraryMark = '@';

using model::join;
using model::withConst;
using model::withIndirection;

/// The slot's whole type, with its reference and the const behind that.
std::string declaratorOf(const model::Slot &slot);
/// The type without a name, as a cast has it.
std::string typeName(std::string_view declarator);

/// "$index", moved from if the slot cannot take an lvalue.
std::string placeholder(std::size_t index, const model::Slot &slot, const model::Type &type);

} // namespace allele::ast

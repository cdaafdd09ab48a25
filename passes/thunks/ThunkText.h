// The source text that is added to a unit. It needs no header, and is valid from C89 and C++11 on.
#pragma once

#include "runtime/model/Interface.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace allele::thunks {

/// Text with library marks (see ast::kLibraryMark), as a thunk must spell it.
std::string forThunk(std::string_view marked);
/// The same as a test spells it. Adds the headers that it needs to `includes`.
std::string forTest(std::string_view marked, std::vector<std::string> &includes);

/// What every other text relies on.
std::string preludeText(model::Language language);
/// Keeps a function of the plugin's own cheap to compile.
std::string_view plainFunctionAttributes();

/// The thunk aborts unless `guard`, a condition on $0, is empty or holds. The pattern of an Internal callable
/// holds whole statements, in which `__result` is where the result goes and `__Result` is its type.
std::string thunkText(model::CallableId id, const model::Callable &callable, const model::Type &result,
                      std::string_view guard, model::Language language);

/// Defines ALLELE_INTERFACE_SYMBOL and ALLELE_THUNKS_SYMBOL.
std::string tablesText(std::string_view encodedInterface, std::span<const model::CallableId> thunks);

} // namespace allele::thunks

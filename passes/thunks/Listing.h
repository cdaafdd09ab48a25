#pragma once

#include "runtime/model/Interface.h"

#include <string>

namespace allele::thunks {

/// The interface as text, a line for each type and callable. Files appear without their folders.
std::string listingOf(const model::Interface &interface);

} // namespace allele::thunks

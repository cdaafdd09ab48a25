// Draws and mutates scalars.
#pragma once

#include "runtime/search/Seeds.h"
#include "runtime/sequence/Values.h"

namespace allele::search {

sequence::Bits drawScalar(const model::Type &type, const Constants &constants, Random &random);
sequence::Bits mutateScalar(const model::Type &type, sequence::Bits bits, const Constants &constants,
                            Random &random);

/// The value nearest to `value` that the type can hold without undefined behaviour.
sequence::Bits fitInteger(const model::Type &type, sequence::Integer value);

/// Numbers the values of a type in order, so that neighbours differ by one: for a float, by one ULP.
/// A long double is numbered as the nearest double is.
sequence::Integer ordinalOf(const model::Type &type, sequence::Bits bits);
sequence::Bits fromOrdinal(const model::Type &type, sequence::Integer ordinal);

} // namespace allele::search

// Numbers as text has them, and the records that programs read with scanf.
#pragma once

#include "runtime/search/Seeds.h"

namespace allele::search {

void appendNumeral(std::string &text, const Constants &constants, Random &random);
/// Appends what scanf would accept for the format. Text with no conversion is appended as it is.
void appendScanned(std::string &text, std::string_view format, const Constants &constants, Random &random);

/// The next run of `text`, from `offset` on, that reads as a decimal number; empty if there is none.
std::string_view findNumeral(std::string_view text, std::size_t offset, double &value);
/// The shortest that reads back as the value.
std::string_view spellReal(std::array<char, 32> &room, double value);

} // namespace allele::search

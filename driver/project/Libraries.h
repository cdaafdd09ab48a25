// Of all that a project links into any of its programs, what the subject needs.
#pragma once

#include "driver/project/Symbols.h"

namespace allele::project {

/// `offered` are link flags, as in Flags::link. Gives those for the libraries and objects that define what
/// `table` lacks, and adds their symbols to it.
std::vector<std::string> chooseLibraries(const std::vector<std::string> &offered, SymbolTable &table);

} // namespace allele::project

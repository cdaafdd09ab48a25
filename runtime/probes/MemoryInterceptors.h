// The functions of <string.h> and their kin, with the checks of the stock AddressSanitizer.
#pragma once

namespace allele::probes {

/// Forgets where strtok had got to.
void resetTokenizer();

} // namespace allele::probes

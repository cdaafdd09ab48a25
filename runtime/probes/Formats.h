// Checks the memory that the arguments of printf and scanf point at. Numbered arguments go unchecked.
#pragma once

#include <cstdarg>

namespace allele::probes {

/// Before the call. Wide fields cost fuel. Neither function uses `arguments` up.
void checkPrintArguments(const char *format, std::va_list arguments);
/// After the call, which assigned that many.
void checkScanArguments(const char *format, std::va_list arguments, int assigned);

} // namespace allele::probes

// What lies behind the subject's standard input, output and error.
#pragma once

#include "runtime/probes/Descriptors.h"

#include <span>
#include <string_view>

namespace allele::probes {

void resetConsole();

void setInput(std::string_view text);
std::size_t readInput(std::span<char> buffer);

void writeOutput(Device device, std::string_view text);
std::string_view standardOutput();
bool isOutputExcessive();
inline constexpr const char *kExcessiveOutput = "prints too much";

} // namespace allele::probes

// What the plugin left in this binary.
#pragma once

#include "runtime/abi/Abi.h"
#include "runtime/model/Linker.h"

#include <span>

namespace allele::exec {

std::span<const AlleleUnit> embeddedUnits();
std::span<std::uint8_t> switchBytes();
std::span<std::uint8_t> counterBytes();
std::span<std::uint8_t> watchBytes();

/// Decodes and links the units. Runs no subject code. Throws std::runtime_error if there are none, or if
/// another version of the plugin made one.
model::Program loadProgram(model::LinkSettings settings);

} // namespace allele::exec

// Emits the AlleleUnit, through which the runtime finds everything else.
#pragma once

#include "passes/instrument/Probes.h"
#include "runtime/model/Code.h"

#include <span>

namespace allele::instrument {

/// Before optimisation, which would otherwise remove the thunks. `functions` is parallel to `code.functions`.
void beginUnit(llvm::Module &module, const model::Code &code, std::span<const ProbeArrays> functions,
               llvm::GlobalVariable *imports);
/// Last of all: adds the static constructors and the thread-locals that are left.
void finishUnit(llvm::Module &module);

enum class UnitState : std::uint8_t { Absent, Begun, Finished };
UnitState stateOfUnit(const llvm::Module &module);

} // namespace allele::instrument

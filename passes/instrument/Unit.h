// Emits the AlleleUnit, through which the runtime finds everything else.
#pragma once

#include "passes/instrument/Probes.h"
#include "runtime/model/Code.h"

#include <span>

namespace allele::instrument {

/// Emits the table of `functions`, which is parallel to model::Code's, and returns the module as bitcode.
std::string listFunctionsAndWrite(llvm::Module &module, std::span<const ProbeArrays> functions);

/// Before optimisation, which would otherwise remove the thunks.
void beginUnit(llvm::Module &module, const model::Code &code, std::string_view bitcode,
               llvm::GlobalVariable *imports);

/// Last of all: adds the static constructors and the thread-locals that are left.
void finishUnit(llvm::Module &module);

enum class UnitState : std::uint8_t { Absent, Begun, Finished };
UnitState stateOfUnit(const llvm::Module &module);

} // namespace allele::instrument

// Whole-call edits and queries on tests.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Test.h"

#include <span>

namespace allele::sequence {

/// Adds a Call node, but not a step.
NodeId addCall(const model::Program &program, Test &test, model::CallableId callable,
               std::span<const NodeId> operands);

/// Removes the call, and every step that needs its result.
void removeCall(Test &test, NodeId call);

/// The parts of a normalised test that share no node, each normalised.
std::vector<Test> splitApart(const Test &test);

/// Appends the steps of `other`, which must have no home or the same one.
void append(Test &test, const Test &other);

/// Whether a test with this home can call it. An unset home can become the callable's own unit.
bool isVisible(const model::Program &program, model::UnitId home, model::CallableId callable);

/// Of a normalised test.
bool usesInternals(const model::Program &program, const Test &test);

/// How much there is to read in a normalised test: calls count most, then values, then bytes.
std::size_t readingCost(const model::Program &program, const Test &test);

} // namespace allele::sequence

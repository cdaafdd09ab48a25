// The suite's report.json. docs/suite.md lists its fields.
#pragma once

#include "runtime/writer/Project.h"

namespace allele::writer {

std::string writeReport(const Project &project, const model::Program &program, const sequence::Suite &suite);

/// What the pairs of one definition have in common.
std::string definitionOf(const model::Program &program, model::GoalId pair);

} // namespace allele::writer

// The suite's README.md.
#pragma once

#include "runtime/writer/Project.h"

namespace allele::writer {

std::string writeReadme(const Project &project, const model::Program &program, const sequence::Suite &suite);

} // namespace allele::writer

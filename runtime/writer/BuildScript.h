// The suite's CMakeLists.txt.
#pragma once

#include "runtime/writer/Preamble.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

std::string writeBuildScript(const Project &project, const Subject &subject,
                             const std::vector<std::string> &linkFlags);

} // namespace allele::writer

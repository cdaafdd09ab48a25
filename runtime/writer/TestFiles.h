// Sorts the tests into files and programs, and writes them.
#pragma once

#include "runtime/writer/Preamble.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

void addTests(Project &project, const Subject &subject, std::vector<sequence::ObservedTest> &tests);

} // namespace allele::writer

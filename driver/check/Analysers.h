// Runs the Clang Static Analyzer and clang-tidy.
#pragma once

#include "driver/check/Finding.h"
#include "driver/project/Subject.h"

namespace allele::check {

/// `work` is a folder for their output. A source that does not compile has no findings: building it says why.
std::vector<Finding> analyse(const project::Subject &subject, const std::filesystem::path &work,
                             unsigned jobs);

} // namespace allele::check

// report/details.json: the code, goal by goal, for the commands that read a suite. See docs/reports.md.
#pragma once

#include "runtime/writer/Preamble.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

constexpr const char *kReportFolder = "report";
constexpr const char *kDetailsFile = "details.json";
constexpr int kDetailsVersion = 1;

std::string writeDetails(const Project &project, const Subject &subject, const sequence::Suite &suite);

} // namespace allele::writer

// reach.json: which tests run which function, and of what text that is known. See docs/regression.md.
#pragma once

#include "runtime/writer/Preamble.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

constexpr const char *kReachFile = "reach.json";
constexpr int kReachVersion = 1;

std::string writeReach(const Project &project, const Subject &subject);

} // namespace allele::writer

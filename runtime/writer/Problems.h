// What went wrong in the search: a program for each fault, and a list of probable misuses.
#pragma once

#include "runtime/writer/Preamble.h"
#include "runtime/writer/Project.h"

namespace allele::writer {

/// The one kind of fault that takes MemorySanitizer to show.
constexpr std::string_view kUninitialisedRead = "uninitialised-read";

void addReproducers(Project &project, const Subject &subject, const std::vector<sequence::Problem> &faults);
void addMisuses(Project &project, const Subject &subject, const std::vector<sequence::Problem> &misuses);

/// "leak in parse (parser.c:12)", as Markdown.
std::string describeProblem(const sequence::Problem &problem);

} // namespace allele::writer

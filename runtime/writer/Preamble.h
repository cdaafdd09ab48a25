// The top of a test file or a reproducer: its includes and the helpers that its tests share.
#pragma once

#include "runtime/writer/Paths.h"
#include "runtime/writer/Requirements.h"
#include "runtime/writer/Vocabulary.h"

namespace allele::writer {

/// What every part of a suite is written from.
struct Subject {
  const model::Program &program;
  Vocabulary vocabulary;
  Paths paths;
};

/// `spelled.includes` must hold those of the bodies too. The text ends with an empty line.
std::string writePreamble(const Subject &subject, const Requirements &spelled, bool isReproducer);

} // namespace allele::writer

// Answers queries about one subject.
#pragma once

#include "driver/solve/Divergence.h"

namespace allele::solve {

class Checker {
public:
  /// Throws std::runtime_error if the subject's bitcode cannot be read.
  explicit Checker(const solving::Subject &subject);

  /// If Z3 runs out of memory, every claim is too hard.
  solving::Answer answer(const solving::Query &query);

private:
  solving::Answer prove(const solving::Query &query);
  solving::Answer replay(const solving::Query &query);
  solving::Answer settleMutant(const solving::Query &query, Divergence::Depth depth);

  Code code_;
  std::optional<Terms> terms_; // shared by small queries, since a context is slow to make
  std::uint64_t chargedWork_ = 0;
};

} // namespace allele::solve
